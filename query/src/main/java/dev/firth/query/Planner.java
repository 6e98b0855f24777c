package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks one query, pins its tables, and gives each a view in the database. */
final class Planner {
    private final Database database;
    private final Parent parent;
    private final List<Mention> mentions = new ArrayList<>();
    private @Nullable Reading numbered;
    private final Instant now = Instant.now();
    private final Map<List<List<String>>, History> tables = new HashMap<>();

    /** A mention of a table, and the view that stands for it. */
    private record Bound(List<Name> name, boolean aliased, String view) {}

    /** A table as a query reads it. A state that comes from a Delta log has no {@code reading}. */
    record Mention(
            List<Name> name,
            String alias,
            Source source,
            @Nullable Reading reading) {}

    Planner(Database database, Parent parent) {
        this.database = database;
        this.parent = parent;
    }

    /** The SQL to run, which names no table but the views. */
    Sql plan(Syntax syntax) {
        return plan(syntax, -1);
    }

    /** The table whose name is at {@code numberedAt} also has the column {@link IcebergSource#ROW}. */
    Sql plan(Syntax syntax, int numberedAt) {
        Sql shape = Translator.translate(syntax, Translator.Meanings.UNKNOWN);
        Bindings bindings = new Bindings(syntax, new Outline(shape, database.parse(shape)));
        bindings.outline.tables().forEach(reference -> bindings.bind(reference, reference.at() == numberedAt));
        return Translator.translate(syntax, bindings);
    }

    List<Mention> mentions() {
        return mentions;
    }

    /** The files that the numbers of rows refer to. */
    Reading numbered() {
        return Objects.requireNonNull(numbered);
    }

    /** One for all spellings of a name, so that they see one state. */
    private History history(List<Name> name) {
        List<List<String>> key = name.stream()
                .map(part -> part.spellings().stream().sorted().toList())
                .toList();
        return tables.computeIfAbsent(key, absent -> new History(parent.table(name)));
    }

    private Source travel(History history, Syntax syntax, int at) {
        boolean before = syntax.is(at, "BEFORE");
        Token kind = syntax.get(at + 2);
        if (!syntax.isAny(at + 2, Syntax.words("VERSION SNAPSHOT TIMESTAMP OFFSET"))) {
            throw QueryErrors.refused(
                    kind, "there is no travel by " + kind, "Use VERSION, SNAPSHOT, TIMESTAMP or OFFSET");
        }
        // The cast is part of the statement, so that a string is read as it would be anywhere else.
        Syntax.Span expression = new Syntax.Span(at + 4, syntax.after(at + 1) - 1);
        Sql sql = plan(syntax.selecting(expression, kind.is("TIMESTAMP") ? "TIMESTAMP_TZ" : "VARCHAR"));
        String value = database.value(kind.is("TIMESTAMP") ? "epoch_us" : "", sql);
        boolean valid = value != null
                && (kind.is("SNAPSHOT")
                        || value.matches(
                                kind.is("OFFSET")
                                        ? "-?\\d{1,11}(\\.\\d+)?"
                                        : kind.is("VERSION") ? "\\d{1,19}" : "-?\\d+"));
        if (value == null || !valid || (kind.is("VERSION") && new BigInteger(value).bitLength() > 63)) {
            throw QueryErrors.refused(
                    syntax.get(at + 4),
                    "this is no " + kind.text().toLowerCase(Locale.ROOT),
                    "Write it as in VERSION => 12, TIMESTAMP => '2026-01-31 12:00:00' or OFFSET => -60");
        } else if (kind.is("VERSION")) {
            return history.version(Long.parseLong(value), before);
        } else if (kind.is("SNAPSHOT")) {
            return history.snapshot(value, before);
        }
        Instant time = kind.is("TIMESTAMP")
                ? Values.instant(Long.parseLong(value))
                : now.plusMillis(new BigDecimal(value).movePointRight(3).longValue());
        if (time.isAfter(Instant.now())) {
            throw QueryErrors.noVersion(time, "that is in the future");
        }
        return history.time(before ? time.minusNanos(1) : time);
    }

    /** Gives a refusal the place in the statement that it is about. */
    private static <T> T located(Token at, Supplier<T> step) {
        try {
            return step.get();
        } catch (FirthException e) {
            throw e.fields().containsKey("line") || !e.code().isRefusal()
                    ? e
                    : at.error(e.code(), e.getMessage(), e.hint());
        }
    }

    private final class Bindings implements Translator.Meanings {
        private final Syntax syntax;
        private final Outline outline;
        private final Map<Integer, Bound> bound = new HashMap<>();
        private final Set<Integer> travels = new HashSet<>();
        private final Map<List<Object>, String> views = new HashMap<>();

        Bindings(Syntax syntax, Outline outline) {
            this.syntax = syntax;
            this.outline = outline;
        }

        void bind(Outline.Reference reference, boolean withNumbers) {
            List<Name> name = syntax.name(reference.at());
            History history = located(syntax.get(reference.at()), () -> history(name));
            int end = syntax.afterName(reference.at());
            boolean aliased = !reference.alias().isEmpty();
            int at = syntax.isTravel(end) || !aliased ? end : end + (syntax.is(end, "AS") ? 2 : 1);
            Source source = syntax.isTravel(at) && travels.add(at)
                    ? located(syntax.get(at), () -> Planner.this.travel(history, syntax, at))
                    : history.latest();
            String last = name.get(name.size() - 1).text();
            long namesakes = outline.tables().stream()
                    .filter(other -> other.where().fields() == reference.where().fields()
                            && known(other).equals(known(reference)))
                    .count();
            Condition filter = new Skipping(
                            outline, reference, namesakes == 1 ? known(reference) : "", source.columns())
                    .condition();
            Reading reading =
                    source instanceof IcebergSource iceberg ? new Reading(history.table(), iceberg, filter) : null;
            numbered = withNumbers ? reading : numbered;
            mentions.add(new Mention(name, reference.alias(), source, reading));
            String view = views.computeIfAbsent(
                    List.of(source, last, filter, withNumbers),
                    absent -> database.view(last, feed(source, reading, withNumbers)));
            bound.put(reference.at(), new Bound(name, aliased, view));
        }

        private String known(Outline.Reference reference) {
            return Outline.fold(
                    reference.alias().isEmpty()
                            ? syntax.get(syntax.afterName(reference.at()) - 1).text()
                            : reference.alias());
        }

        private static Feed.Input feed(Source source, @Nullable Reading reading, boolean withNumbers) {
            List<Column> columns = new ArrayList<>(source.columns());
            if (withNumbers) {
                columns.add(IcebergSource.ROW);
            }
            return reading == null
                    ? new Feed.Input(columns, -1, source::parts)
                    : new Feed.Input(
                            columns,
                            reading.source().storedRows(),
                            wanted -> reading.source().parts(reading.files(), wanted));
        }

        @Override
        public boolean isTable(int at) {
            return bound.containsKey(at);
        }

        /** A column's qualifier of several parts becomes the view's name, or else the table's last part. */
        @Override
        public String name(int at, List<Name> parts, boolean beforeStar) {
            Bound table = bound.get(at);
            if (table != null) {
                return table.view;
            }
            for (int length = beforeStar ? parts.size() : parts.size() - 1; length > 1; length--) {
                List<Name> qualifier = parts.subList(0, length);
                List<String> found = bound.values().stream()
                        .filter(candidate -> !candidate.aliased && endsWith(candidate.name, qualifier))
                        .map(Bound::view)
                        .distinct()
                        .toList();
                if (found.isEmpty()) {
                    continue;
                }
                boolean ambiguous = bound.values().stream()
                        .anyMatch(other -> !other.aliased
                                && !found.contains(other.view)
                                && endsWith(other.name, qualifier.subList(qualifier.size() - 1, qualifier.size())));
                if (ambiguous && (found.size() > 1 || beforeStar)) {
                    throw QueryErrors.refused(
                            syntax.get(at), "several tables of this query have that name", "Give each an alias");
                }
                return ambiguous
                        ? found.get(0) + "." + quoted(parts.subList(length, parts.size()))
                        : quoted(parts.subList(length - 1, parts.size()));
            }
            return quoted(parts);
        }

        @Override
        public String call(int at, Call call) {
            return located(call.token(), () -> call.sql(parent::call));
        }

        @Override
        public @Nullable String heading(int end) {
            return outline.heading(end);
        }

        @Override
        public void travel(int at) {
            if (!travels.contains(at)) {
                throw QueryErrors.refused(
                        syntax.get(at), "only a table has a history", "Put it once, straight after a table's name");
            }
        }

        private static String quoted(List<Name> parts) {
            return parts.stream().map(part -> Sql.name(part.text())).collect(Collectors.joining("."));
        }

        private static boolean endsWith(List<Name> name, List<Name> end) {
            int skipped = name.size() - end.size();
            return skipped >= 0
                    && IntStream.range(0, end.size()).allMatch(i -> Outline.same(name.get(skipped + i), end.get(i)));
        }
    }
}
