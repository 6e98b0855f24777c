package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.jobs.JobCommands;
import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.sql.Value;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Token;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements about mappings and pipelines. Their options are the fields of the API, whose commands they call. */
record JobStatements(Catalog catalog, Resolver names) implements ObjectStatements {
    private static final List<String> COLUMNS = List.of(
            "name", "owner", "enabled", "schedule", "on_commit", "next_run_at", "last_run", "last_result", "comment");

    @Override
    public Rows create(Statement.Create create) {
        JobKind kind = JobKind.of(create.target().type());
        Map<String, @Nullable Object> fields = fields(kind, create.options());
        String old = find(create.target(), true);
        if (old != null && !create.replace()) {
            return SqlErrors.kept(create);
        } else if (old != null) {
            commands().replace(kind, old, fields);
        } else {
            fields.put("name", create.target().last().stored());
            commands().create(kind, fields);
        }
        return SqlErrors.created(create.target());
    }

    @Override
    public Rows alter(Statement.Alter alter) {
        JobKind kind = JobKind.of(alter.target().type());
        String name = find(alter.target(), alter.ifExists());
        if (name == null) {
            return SqlErrors.absent(alter.target());
        }
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        if (alter.change() instanceof Change.Rename rename) {
            changes.put("name", rename.to().last().stored());
        } else if (alter.change() instanceof Change.Assign assign) {
            changes.putAll(fields(kind, assign.options()));
        } else {
            for (Token key : ((Change.Unset) alter.change()).keys()) {
                Options.requireAmong(key, keys(kind));
                changes.put(key.text().toLowerCase(Locale.ROOT), null);
            }
        }
        commands().change(kind, name, changes);
        return SqlErrors.altered();
    }

    @Override
    public Rows drop(Statement.Drop drop) {
        String name = find(drop.target(), drop.ifExists());
        if (name == null) {
            return SqlErrors.absent(drop.target());
        }
        commands().drop(JobKind.of(drop.target().type()), name);
        return SqlErrors.dropped(drop.target());
    }

    @Override
    public Rows describe(Statement.Target target) {
        return Results.properties(row(commands().describe(JobKind.of(target.type()), require(target))));
    }

    Rows show(Statement.Show show) {
        int limit = Objects.requireNonNullElse(show.filter().limit(), Integer.MAX_VALUE);
        return Results.of(
                COLUMNS,
                commands().list(JobKind.of(show.type()), show.filter()::keeps, List.of(), "", limit).items().stream()
                        .map(JobStatements::row)
                        .toList());
    }

    /** The stored name of a job that the principal sees. */
    String require(Statement.Target target) {
        String name = find(target, true);
        if (name == null) {
            throw catalog.store().read(entries -> names.missing(entries, target));
        }
        return name;
    }

    /** With each list and object as JSON. */
    static Map<String, @Nullable Object> flat(Map<String, ?> fields) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        fields.forEach((key, value) ->
                row.put(key, value instanceof Map || value instanceof Collection ? Json.write(value) : value));
        return row;
    }

    /** Each name is as it was typed, in any case. */
    static Map<String, @Nullable Object> parameters(Options options) {
        return object(options.group("PARAMETERS"), Token::text);
    }

    private @Nullable String find(Statement.Target target, boolean ifExists) {
        if (!ifExists) {
            return require(target);
        }
        return target.last().spellings().stream()
                .filter(name -> commands().exists(JobKind.of(target.type()), name))
                .findFirst()
                .orElse(null);
    }

    private JobCommands commands() {
        return catalog.jobs().definitions(names.principal());
    }

    private static Map<String, @Nullable Object> row(Map<String, ?> job) {
        Map<String, @Nullable Object> row = flat(job);
        for (String key : List.of("last_run", "last_result")) {
            row.put(key, job.get(key) instanceof Map<?, ?> run ? run.get("display_status") : null);
        }
        return row;
    }

    private static List<String> keys(JobKind kind) {
        return kind.fields().stream()
                .map(field -> field.toUpperCase(Locale.ROOT))
                .toList();
    }

    private static Map<String, @Nullable Object> fields(JobKind kind, Options options) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Options.Option option : options.only(keys(kind)).all()) {
            String key = Options.keyOf(option.key());
            fields.put(
                    key.toLowerCase(Locale.ROOT),
                    switch (key) {
                        case "ENABLED", "INCREMENTAL" -> options.truth(key);
                        case "RETRIES", "RETRY_INTERVAL_SECONDS", "TIMEOUT_SECONDS" ->
                            options.number(key, 0, Integer.MAX_VALUE);
                        case "ON_COMMIT" -> options.texts(key);
                        case "OWNER" ->
                            options.target(key, ObjectType.USER).last().stored();
                        case "OPTIONS" -> object(options.group(key), StoredSettings::keyOf);
                        case "PARAMETERS" -> parameters(options);
                        case "WEBHOOK" -> json(option.value());
                        default -> options.text(key);
                    });
        }
        return fields;
    }

    private static Map<String, @Nullable Object> object(Options options, Function<Token, String> naming) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (Options.Option option : options.all()) {
            if (object.put(naming.apply(option.key()), json(option.value())) != null) {
                throw option.key().error("this option is given twice", "Keep one");
            }
        }
        return object;
    }

    private static Object json(Value value) {
        if (value instanceof Value.Group group) {
            return object(group.options(), Token::text);
        } else if (value instanceof Value.Items list) {
            return list.items().stream().map(JobStatements::json).toList();
        } else if (value instanceof Value.Reference reference) {
            return Map.of(reference.at().is("ENV") ? "env" : "file", reference.target());
        }
        Token token = value.at();
        return token.is("TRUE") || token.is("FALSE") ? (Object) token.is("TRUE") : token.text();
    }
}
