package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.SyncOptions;
import dev.firth.parity.CompareReport.Difference;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Variant;
import dev.firth.testkit.WriteOptions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The smallest change to a table of every type is found, and located. {@code -Dseeds=N} tries more tables. */
class PlantedChangeTest extends CompareTestBase {
    private static final String COLUMNS = "id long, flag boolean, tiny byte, small short, whole integer, big long,"
            + " single float, real double, money decimal(9,2), cents decimal(18,4), huge decimal(38,10), word string,"
            + " other string, raw binary, day date, instant timestamp, wall timestamp_ntz, any variant,"
            + " list array<string>, lists array<array<long>>, pairs map<string, timestamp>,"
            + " nest struct<a integer, b struct<c string, d array<double>>>";
    private static final int ROWS = 40;

    static LongStream seeds() {
        return LongStream.range(0, Seeds.count(1, 3));
    }

    static LongStream histories() {
        return LongStream.range(100, 100 + 3L * Seeds.count(1, 3));
    }

    /** The right side is a table in which one commit makes each change, read as Delta or through its mirror. */
    @ParameterizedTest
    @MethodSource("seeds")
    void eachChangeIsFoundAndLocated(long seed) {
        Random random = new Random(seed);
        List<Row> rows = new RandomRows(seed).rows(COLUMNS, ROWS);
        DeltaTable left = table(COLUMNS, rows);
        DeltaTable right = DeltaTable.create(newPath(), COLUMNS);
        right.options().rowsPerFile(25).rowsPerRowGroup(7).timestamps(WriteOptions.Timestamps.INT96);
        BiFunction<List<Row>, CompareOptions, CompareReport> against = (planted, options) -> {
            List<Row> shuffled = new ArrayList<>(planted);
            Collections.shuffle(shuffled, random);
            right.overwrite(shuffled);
            boolean mirrored = random.nextInt(4) == 0;
            if (mirrored) {
                sync(right);
            }
            return compare(left, mirrored ? mirrorOf(right) : right, options.portableHash(random.nextBoolean()));
        };
        assertThat(outcome(against.apply(rows, byId()))).isEqualTo("pass_clean 0/0/0");

        for (String column : rows.get(0).without(List.of("id")).values().keySet()) {
            Row row = pick(rows, random, candidate -> candidate.get(column) != null);
            Row nudged = row.with(column, nudge(row.get(column)));
            assertChanged(against.apply(replace(rows, nudged), byId()), column, row);
            row = pick(rows, random, candidate -> candidate.get(column) != null);
            if (random.nextBoolean() || rows.stream().allMatch(candidate -> candidate.get(column) != null)) {
                assertChanged(against.apply(replace(rows, row.with(column, null)), byId()), column, row);
            } else {
                Row one = row;
                Row other = pick(rows, random, candidate -> candidate.get(column) == null);
                List<Row> swapped = replace(replace(rows, one.with(column, null)), other.with(column, one.get(column)));
                assertChanged(against.apply(swapped, byId()), column, one, other);
            }
        }

        Row row = pick(rows, random, candidate -> !Objects.equals(candidate.get("word"), candidate.get("other")));
        List<Row> crossed = replace(rows, row.with("word", row.get("other")).with("other", row.get("word")));
        assertThat(against.apply(crossed, byId()).changedColumns()).containsOnlyKeys("word", "other");
        assertThat(outcome(against.apply(crossed, options()))).isEqualTo("fail_field 1/1/0");

        List<Row> doubled = new ArrayList<>(rows);
        doubled.add(row);
        CompareReport duplicate = against.apply(doubled, byId());
        assertThat(outcome(duplicate)).isEqualTo("fail_count 0/1/0");
        assertThat(ids(duplicate)).containsExactly(row.getLong("id"));
        assertThat(duplicate.keys().rightDuplicates()).isEqualTo(1);

        List<Row> fewer = new ArrayList<>(rows);
        fewer.remove(row);
        CompareReport lost = against.apply(fewer, byId());
        assertThat(outcome(lost)).isEqualTo("fail_count 1/0/0");
        assertThat(ids(lost)).containsExactly(row.getLong("id"));
    }

    @ParameterizedTest
    @MethodSource("histories")
    void everyVersionOfARandomHistoryEqualsItsMirror(long seed) {
        RandomHistory history = RandomHistory.start(newPath(), seed);
        DeltaTable table = history.table();
        SyncOptions options = SyncOptions.defaults()
                .mend(true)
                .formatVersion(history.has(RandomHistory.Trait.VARIANTS) || seed % 2 == 0 ? 3 : 2);
        history.run(10, version -> {
            sync(table, options);
            CompareReport report = compare(table, mirrorOf(table), options().portableHash(version.number() % 3 == 0));
            assertThat(outcome(report)).as("%s", history).isEqualTo("pass_clean 0/0/0");
            assertThat(report.counts().right()).isEqualTo(version.rows().size());
        });
    }

    private static void assertChanged(CompareReport report, String column, Row... rows) {
        assertThat(outcome(report)).as(column).isEqualTo("fail_field 0/0/" + rows.length);
        assertThat(report.changedColumns()).containsOnlyKeys(column);
        assertThat(ids(report))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(rows).map(row -> row.getLong("id")).toList());
        for (Difference difference : report.differences()) {
            assertThat(difference.left().get(column))
                    .as(column)
                    .isNotEqualTo(difference.right().get(column));
        }
    }

    private static List<Long> ids(CompareReport report) {
        return report.differences().stream()
                .map(difference -> ((BigDecimal) difference.key().get("id")).longValueExact())
                .toList();
    }

    private static Row pick(List<Row> rows, Random random, Predicate<Row> fit) {
        List<Row> fitting = rows.stream().filter(fit).toList();
        return fitting.get(random.nextInt(fitting.size()));
    }

    private static List<Row> replace(List<Row> rows, Row changed) {
        List<Row> copy = new ArrayList<>(rows);
        copy.set((int) changed.getLong("id"), changed);
        return copy;
    }

    /** A value as near as can be: by a character, a bit, a unit in the last place, or a microsecond. */
    private static Object nudge(Object value) {
        if (value instanceof Boolean truth) {
            return !truth;
        } else if (value instanceof Integer number) {
            return number ^ 1;
        } else if (value instanceof Long number) {
            return number ^ 1;
        } else if (value instanceof Float number) {
            return Float.isNaN(number) ? 0f : number > 0 ? Math.nextDown(number) : Math.nextUp(number);
        } else if (value instanceof Double number) {
            return Double.isNaN(number) ? 0d : number > 0 ? Math.nextDown(number) : Math.nextUp(number);
        } else if (value instanceof BigDecimal number) {
            return number.signum() > 0 ? number.subtract(number.ulp()) : number.add(number.ulp());
        } else if (value instanceof String text) {
            return text + " ";
        } else if (value instanceof Bytes bytes) {
            return new Bytes(bytes.hex() + "00");
        } else if (value instanceof LocalDate date) {
            return date.minusDays(1);
        } else if (value instanceof Instant time) {
            return time.minusNanos(1000);
        } else if (value instanceof LocalDateTime time) {
            return time.minusNanos(1000);
        }
        return nudgeNested(value);
    }

    private static Object nudgeNested(Object value) {
        if (value instanceof Variant variant) {
            return new Variant(Collections.singletonList(variant.value()));
        } else if (value instanceof Row struct) {
            String last = new ArrayList<>(struct.values().keySet()).get(1);
            return struct.get(last) == null
                    ? struct.with(last, last.equals("b") ? Row.of("c", null, "d", null) : List.of())
                    : struct.with(last, nudge(struct.get(last)));
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new LinkedHashMap<>(map);
            map.entrySet().stream()
                    .filter(entry -> entry.getValue() != null)
                    .findFirst()
                    .ifPresentOrElse(
                            entry -> copy.put(entry.getKey(), nudge(entry.getValue())), () -> copy.put("new", null));
            return copy;
        }
        List<Object> items = new ArrayList<>((List<?>) value);
        if (items.isEmpty() || items.get(0) == null) {
            items.add(null);
        } else {
            items.set(0, nudge(items.get(0)));
        }
        return items;
    }
}
