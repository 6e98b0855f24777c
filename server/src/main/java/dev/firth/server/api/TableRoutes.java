package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Commands;
import dev.firth.catalog.Overview;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.sql.TableRequest;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.TableDetail;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.status.TableStatus;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables and how they are doing. */
final class TableRoutes {
    private static final String LIST = "/api/tables";
    private static final String ONE = LIST + "/{id}";

    private final Catalog catalog;
    private final Overview overview;

    /** {@code rank} is 0 for a failure of the table or of its last run, 1 for a table that lags, and 2 for the rest. */
    private record Ranked(
            int rank, TableStatus table, @Nullable Run run) {
        static Ranked of(TableStatus table, @Nullable Run run) {
            boolean fails = table.health() == Health.FAILING || (run != null && run.isProblem());
            return new Ranked(fails ? 0 : table.health() == Health.LAGGING ? 1 : 2, table, run);
        }

        String key() {
            return rank + table.label().order();
        }
    }

    TableRoutes(Catalog catalog) {
        this.catalog = catalog;
        this.overview = catalog.overview();
    }

    void addTo(Routes routes) {
        routes.addList(LIST, this::list, "q", "database", "health", "kind");
        routes.add("POST", LIST, this::create);
        routes.add("GET", ONE, this::detail);
        routes.add("DELETE", ONE, this::drop);
        routes.addList(ONE + "/history", this::history);
        routes.add("GET", ONE + "/lag", this::lag);
        routes.add("POST", ONE + "/refresh", this::refresh);
    }

    /** Of the body of a {@code POST}. */
    static TableRequest request(JsonFields body) {
        body.only("database", "namespace", "name", "comment", "options", "table_format");
        String database = Objects.requireNonNullElse(body.optionalText("database"), Catalog.DATABASE);
        List<String> namespace = body.texts("namespace");
        String format = body.has("table_format") ? body.choice("table_format", List.of("delta", "iceberg")) : null;
        if (format != null && body.object("options").has("catalog")) {
            throw ApiCall.usage("table_format stands in for options.catalog", "Give one of the two");
        }
        return new TableRequest(
                database,
                namespace.isEmpty() ? List.of(database.equals(Catalog.DATABASE) ? "default" : "public") : namespace,
                body.text("name"),
                DefinitionRoutes.options(body),
                format == null ? null : format.toUpperCase(Locale.ROOT));
    }

    private Reply list(ApiCall call) {
        Paging paging = call.paging();
        String text = Objects.requireNonNullElse(call.query("q"), "").toLowerCase(Locale.ROOT);
        Set<String> databases = call.filter("database");
        // A database's own name may hold a comma.
        Stream.ofNullable(call.query("database")).forEach(databases::add);
        Set<String> healths = call.filter("health", Words.of(List.of(Health.values())));
        Set<String> kinds = call.filter("kind", Words.of(List.of(TableLabel.Kind.values())));
        Map<Health, Integer> counts = new EnumMap<>(Health.class);
        Stream.of(Health.values()).forEach(health -> counts.put(health, 0));
        Map<String, Run> runs = catalog.jobs().lastRunsByTable(call.principal());
        List<Ranked> tables = new ArrayList<>();
        for (TableStatus table : overview.tables(call.principal())) {
            TableLabel label = table.label();
            if (passes(databases, label.database())
                    && passes(kinds, table.kind())
                    && (text.isEmpty() || label.matches(text))) {
                counts.merge(table.health(), 1, Integer::sum);
                if (passes(healths, table.health())) {
                    tables.add(Ranked.of(table, runs.get(label.id())));
                }
            }
        }
        tables.sort((one, other) -> Integer.compare(one.rank, other.rank));
        Map<String, @Nullable Object> page =
                paging.of(tables, Ranked::key, item -> TableJson.item(item.table, item.run));
        page.put("counts", counts);
        return Reply.ok(page);
    }

    private Reply detail(ApiCall call) {
        TableDetail detail = overview.detail(call.principal(), call.path("id"));
        Map<String, @Nullable Object> json = item(call, detail.status());
        json.putAll(TableJson.detail(detail));
        json.put("snippets", Snippets.of(detail.status().label(), call.http().origin()));
        return Reply.ok(json);
    }

    private Reply history(ApiCall call) {
        return Reply.ok(call.paging()
                .of(
                        overview.history(call.principal(), call.path("id")),
                        step -> String.format(Locale.ROOT, "%019d", Long.MAX_VALUE - step.rank()),
                        step -> TableJson.line(step.line().get())));
    }

    private Reply lag(ApiCall call) {
        return Reply.ok(TableJson.lag(
                overview.refreshes(call.principal(), call.path("id")),
                overview.status(call.principal(), call.path("id"))));
    }

    private Reply create(ApiCall call) {
        String id = commands(call).createTable(request(call.anyBody()));
        return Reply.of(201, item(call, overview.status(call.principal(), id))).with("Location", LIST + "/" + id);
    }

    private Reply refresh(ApiCall call) {
        call.body();
        commands(call).run(Command.refresh(target(call)));
        return Reply.ok(item(call, overview.status(call.principal(), call.path("id"))));
    }

    private Reply drop(ApiCall call) {
        commands(call).run(Command.drop(target(call), ""));
        return Reply.NO_CONTENT;
    }

    private Map<String, @Nullable Object> item(ApiCall call, TableStatus table) {
        return TableJson.item(
                table,
                catalog.jobs()
                        .lastRunsByTable(call.principal())
                        .get(table.label().id()));
    }

    private Statement.Target target(ApiCall call) {
        return commands(call).target(ObjectType.TABLE, call.path("id"));
    }

    private Commands commands(ApiCall call) {
        return catalog.commands(call.principal(), call.source());
    }

    private static boolean passes(Set<String> filter, Object value) {
        return filter.isEmpty() || filter.contains(value.toString());
    }
}
