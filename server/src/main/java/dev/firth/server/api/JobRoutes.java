package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Audit;
import dev.firth.catalog.jobs.JobCommands;
import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.jobs.Page;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.jobs.RunCommands;
import dev.firth.catalog.jobs.RunFilter;
import dev.firth.catalog.jobs.Trigger;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.JsonFields;
import dev.firth.query.Name;
import dev.firth.server.http.Reply;
import dev.firth.storage.FirthException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Mappings, pipelines and their runs. */
final class JobRoutes {
    private static final String DISPLAY_STATUS = "display_status";

    private final Catalog catalog;

    JobRoutes(Catalog catalog) {
        this.catalog = catalog;
    }

    void addTo(Routes routes) {
        for (JobKind kind : JobKind.values()) {
            String all = "/api/" + kind + "s";
            String one = all + "/{name}";
            routes.addList(all, call -> list(call, kind), "q", DISPLAY_STATUS);
            routes.add("POST", all, call -> create(call, kind));
            routes.add("GET", one, call -> Reply.ok(jobs(call).describe(kind, call.path("name"))));
            routes.add("PUT", one, call -> replace(call, kind));
            routes.add("DELETE", one, call -> drop(call, kind));
            routes.add("POST", one + "/runs", call -> start(call, kind));
        }
        routes.addList(
                "/api/runs", this::runs, "job", "kind", "status", DISPLAY_STATUS, "trigger", "table", "since", "until");
        routes.add("GET", "/api/runs/{id}", call -> Reply.ok(commands(call).describe(call.path("id"))));
        routes.add("POST", "/api/runs/{id}/cancel", call -> control(call, "cancel", commands(call)::cancel));
        routes.add("POST", "/api/runs/{id}/retry", call -> control(call, "retry", commands(call)::retry));
    }

    private Reply list(ApiCall call, JobKind kind) {
        String sought = Objects.requireNonNullElse(call.query("q"), "").toLowerCase(Locale.ROOT);
        List<DisplayStatus> statuses = call.query(DISPLAY_STATUS) == null
                ? List.of()
                : chosen(call, DISPLAY_STATUS, DisplayStatus.values(), Object::toString);
        Paging paging = call.paging();
        return reply(
                jobs(call)
                        .list(
                                kind,
                                name -> name.toLowerCase(Locale.ROOT).contains(sought),
                                statuses,
                                Objects.requireNonNullElse(paging.after(), ""),
                                paging.limit()),
                job -> job,
                "name");
    }

    private Reply create(ApiCall call, JobKind kind) {
        JsonFields body = call.anyBody();
        return deed(
                call,
                "create " + kind + " " + Name.of(body.text("name")),
                () -> Reply.of(201, jobs(call).create(kind, body.copy())));
    }

    private Reply replace(ApiCall call, JobKind kind) {
        JsonFields body = call.anyBody();
        return deed(
                call,
                "replace " + named(call, kind),
                () -> Reply.ok(jobs(call).replace(kind, call.path("name"), body.copy())));
    }

    private Reply drop(ApiCall call, JobKind kind) {
        return deed(call, "drop " + named(call, kind), () -> {
            jobs(call).drop(kind, call.path("name"));
            return Reply.NO_CONTENT;
        });
    }

    private Reply start(ApiCall call, JobKind kind) {
        Map<String, ?> parameters = call.body("parameters").object("parameters").copy();
        return deed(
                call,
                "execute " + named(call, kind),
                () -> Reply.of(202, commands(call).start(kind, call.path("name"), parameters)));
    }

    private Reply control(ApiCall call, String verb, Function<String, Map<String, ?>> command) {
        call.body();
        return deed(call, verb + " run " + call.path("id"), () -> Reply.of(202, command.apply(call.path("id"))));
    }

    private Reply runs(ApiCall call) {
        Paging paging = call.paging();
        String after = paging.after();
        if (after != null && !after.matches("\\d{1,18}")) {
            throw Paging.strangeToken();
        }
        long before = after == null ? Long.MAX_VALUE : Long.parseLong(after);
        return reply(commands(call).list(filter(call), before, paging.limit()), Run::fields, "id");
    }

    /** {@code key} is the field by which the list is ordered. */
    private static <T> Reply reply(Page<T> page, Function<T, Map<String, ?>> json, String key) {
        List<Map<String, ?>> items = page.items().stream().map(json).toList();
        boolean goesOn = page.hasMore() && !items.isEmpty();
        return Paging.reply(
                items, goesOn ? String.valueOf(items.get(items.size() - 1).get(key)) : null, page.total());
    }

    private static RunFilter filter(ApiCall call) {
        RunFilter filter = new RunFilter()
                .statuses(chosen(call, "status", DisplayStatus.values(), DisplayStatus::status))
                .statuses(chosen(call, DISPLAY_STATUS, DisplayStatus.values(), Object::toString));
        String job = call.query("job");
        if (job != null) {
            // A name may have a comma itself.
            Set<String> names = call.filter("job");
            names.add(job);
            filter.jobs(names);
        }
        if (call.query("kind") != null) {
            filter.kinds(chosen(call, "kind", JobKind.values(), Object::toString));
        }
        if (call.query("trigger") != null) {
            filter.triggers(chosen(call, "trigger", Trigger.values(), Object::toString));
        }
        if (call.query("table") != null) {
            filter.tables(call.filter("table"));
        }
        Instant since = call.time("since");
        Instant until = call.time("until");
        if (since != null) {
            filter.since(since);
        }
        return until == null ? filter : filter.until(until);
    }

    /** Those that a filter names, or all where it is not given. */
    private static <T> List<T> chosen(ApiCall call, String filter, T[] all, Function<T, String> word) {
        Set<String> given =
                call.filter(filter, Stream.of(all).map(word).distinct().toList());
        return Stream.of(all)
                .filter(value -> given.isEmpty() || given.contains(word.apply(value)))
                .toList();
    }

    private static String named(ApiCall call, JobKind kind) {
        return kind + " " + Name.of(call.path("name"));
    }

    private Reply deed(ApiCall call, String action, Supplier<Reply> deed) {
        String who = call.principal().name();
        try {
            Reply reply = deed.get();
            catalog.audit().change(new Audit.Event(who, action, Audit.DONE, call.source()));
            return reply;
        } catch (FirthException e) {
            catalog.audit().note(new Audit.Event(who, action, e.code().name(), call.source()));
            throw e;
        }
    }

    private JobCommands jobs(ApiCall call) {
        return catalog.jobs().definitions(call.principal());
    }

    private RunCommands commands(ApiCall call) {
        return catalog.jobs().runs(call.principal());
    }
}
