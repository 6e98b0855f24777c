package dev.firth.copy.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.copy.Increment;
import dev.firth.rows.Column;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.filter.ConditionParser;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.lake.WatchedFiles;
import dev.firth.rows.sink.Action;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a feed again and again, into a sink in memory that takes the feed strictly at its word. */
final class Follower {
    final WatchedFiles store = new WatchedFiles();
    List<Row> sink = new ArrayList<>();
    /** The last run's rows, each with its action. */
    List<String> last = List.of();

    List<String> warnings = List.of();
    boolean replicates;
    String cursor;

    String key;
    String where;
    boolean appends;
    Increment increment = Increment.NET;
    int mostDigests = Digests.MOST;
    Supplier<Source> opening;

    Follower(Path source) {
        opening = () -> new Tables(store).open(source.toString(), ReadOptions.DEFAULTS);
    }

    Follower keyed(String column) {
        key = column;
        return this;
    }

    Follower by(String watermark) {
        increment = Increment.by(watermark);
        return this;
    }

    Follower appending(boolean everyChange, boolean systemColumns) {
        appends = true;
        increment = new Increment(null, everyChange, systemColumns, false, null);
        return this;
    }

    Follower skipping() {
        increment =
                new Increment(increment.watermark(), increment.everyChange(), increment.systemColumns(), true, null);
        return this;
    }

    /** Gives the rows as their action and their values, less any time of a commit. */
    List<String> run() {
        try (Source source = opening.get()) {
            List<Column> wanted = new ArrayList<>(source.exactColumns());
            Function<String, Column> columns = name -> wanted.stream()
                    .filter(column -> column.name().equals(name))
                    .findAny()
                    .orElseThrow();
            wanted.addAll(increment.systemColumns() ? SystemColumns.ALL : List.of());
            Feed.Request request = new Feed.Request(
                    source,
                    wanted,
                    key == null ? List.of() : List.of(wanted.indexOf(columns.apply(key))),
                    where == null ? null : ConditionParser.parse(where, columns),
                    increment,
                    appends,
                    cursor,
                    null);
            try (Feed feed = Feeds.open(request, mostDigests)) {
                apply(feed, wanted);
                cursor = feed.cursor();
                warnings = feed.warnings();
                replicates = feed.replicates();
            }
        }
        return last;
    }

    private void apply(Feed feed, List<Column> wanted) {
        List<Row> next = new ArrayList<>(sink);
        List<String> told = new ArrayList<>();
        Set<Object> keys = new HashSet<>();
        for (Feed.Flow flow : feed.flows()) {
            List<Row> rows = Reading.rows(flow.rows().split(), wanted);
            assertThat(Reading.rows(List.of(flow.rows()), wanted))
                    .as("a second read")
                    .isEqualTo(rows);
            for (Row row : rows) {
                told.add(flow.action() + " "
                        + row.without(List.of(SystemColumns.TIME.name()))
                                .values()
                                .values());
                if (flow.action().needsKey()) {
                    assertThat(keys.add(row.get(key)) || flow.action() == Action.INSERT)
                            .as("once: %s", row)
                            .isTrue();
                    next.removeIf(old -> Objects.equals(old.get(key), row.get(key)));
                }
                if (flow.action() == Action.REMOVE) {
                    assertThat(sink.contains(row) && next.remove(row))
                            .as("in the sink: %s", row)
                            .isTrue();
                } else if (flow.action() != Action.DELETE) {
                    next.add(row);
                }
            }
        }
        sink = next;
        last = told.stream().sorted().toList();
    }

    /** The rows that a log of changes leads to. */
    List<Row> replayed() {
        List<Row> rows = new ArrayList<>();
        List<Row> removed = new ArrayList<>();
        for (Row row : sink) {
            boolean old = Set.of("delete", "update_preimage").contains(row.get(SystemColumns.TYPE.name()));
            (old ? removed : rows)
                    .add(row.without(
                            SystemColumns.ALL.stream().map(Column::name).toList()));
        }
        removed.forEach(
                row -> assertThat(rows.remove(row)).as("was inserted: %s", row).isTrue());
        return rows;
    }

    void refused(ErrorCode code, String message) {
        Reading.assertRefused(code, message, this::run);
    }
}
