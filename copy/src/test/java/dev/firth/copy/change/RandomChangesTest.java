package dev.firth.copy.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.lake.IcebergSteps;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Version;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Feeds against the test kit's model of Delta, and against Iceberg's own reader. */
class RandomChangesTest {
    @TempDir
    Path folder;

    @Test
    void followersOfADeltaTableEqualItOrAreRefusedForACause() {
        int followed = 0;
        for (int seed = Integer.getInteger("firstSeed", 0), left = Seeds.count(6, 24); left > 0; seed++, left--) {
            followed += followDelta(seed);
        }
        assertThat(followed).as("runs that had changes").isGreaterThan(Seeds.count(6, 24));
    }

    @Test
    void followersOfAnIcebergTableEqualIt() {
        for (int seed = 0; seed < Seeds.count(3, 10); seed++) {
            Path root = folder.resolve("i" + seed);
            IcebergSteps steps = new IcebergSteps(root, seed);
            List<Follower> followers = followers(root);
            Random random = new Random(seed);
            for (int round = 0; round < 7; round++) {
                List<Row> rows = steps.rows();
                for (Follower follower : followers) {
                    follower.run();
                    assertThat(follower.appends ? follower.replayed() : follower.sink)
                            .as("%s", steps)
                            .containsExactlyInAnyOrderElementsOf(rows);
                }
                IntStream.rangeClosed(0, random.nextInt(4)).forEach(step -> steps.step());
            }
        }
    }

    private int followDelta(int seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("d" + seed), seed);
        DeltaTable table = history.table();
        List<Follower> followers = followers(table.root());
        Random random = new Random(seed);
        Version before = table.latest();
        int followed = 0;
        for (int round = 0; round < 10; round++) {
            if (random.nextInt(4) == 0) {
                table.setProperty("delta.enableChangeDataFeed", "" + (random.nextInt(3) > 0));
            }
            history.run(1 + random.nextInt(3), version -> {});
            for (Follower follower : followers) {
                try {
                    Source source = follower.opening.get();
                    follower.sink = widened(follower.sink, source.columns());
                    followed += follower.run().isEmpty() ? 0 : 1;
                } catch (AssertionError e) {
                    throw new AssertionError("From " + before + " in " + history, e);
                } catch (FirthException e) {
                    requireCause(e, history, before);
                    follower.cursor = null;
                    follower.sink = new ArrayList<>();
                    follower.run();
                }
                assertThat(follower.appends ? follower.replayed() : follower.sink)
                        .as("from %s, key %s, appends %s, in %s", before, follower.key, follower.appends, history)
                        .containsExactlyInAnyOrderElementsOf(table.latest().rows());
            }
            before = table.latest();
        }
        return followed;
    }

    private static void requireCause(FirthException refusal, RandomHistory history, Version before) {
        List<Version> versions = history.table().versions();
        List<Version> range = versions.subList((int) before.number(), versions.size());
        boolean redefined = range.stream().anyMatch(version -> !version.schema().equals(before.schema()));
        boolean lost = range.stream().anyMatch(version -> !history.table().isReadable(version));
        boolean justified = refusal.code() == ErrorCode.SCHEMA_DRIFT
                ? redefined
                : refusal.code() == ErrorCode.CHANGES_UNAVAILABLE && (lost || redefined);
        if (!justified) {
            throw new AssertionError("From " + before + " in " + history, refusal);
        }
    }

    private static List<Follower> followers(Path table) {
        return List.of(
                new Follower(table),
                new Follower(table).keyed("id"),
                new Follower(table).keyed("id").appending(true, true),
                new Follower(table).appending(false, true));
    }

    /** What a sink does to its rows as the columns change: by name, with NULL for a new one. */
    private static List<Row> widened(List<Row> rows, List<Column> columns) {
        List<Row> wide = new ArrayList<>();
        for (Row row : rows) {
            Row fitted = (Row) widened(ColumnType.struct(columns), row);
            for (Column system : SystemColumns.ALL) {
                fitted = row.values().containsKey(system.name())
                        ? fitted.with(system.name(), row.get(system.name()))
                        : fitted;
            }
            wide.add(fitted);
        }
        return wide;
    }

    private static Object widened(ColumnType type, Object value) {
        ColumnType.Kind kind = type.kind();
        if (value instanceof Row row && kind == ColumnType.Kind.STRUCT) {
            Map<String, Object> fields = new LinkedHashMap<>();
            type.children()
                    .forEach(field -> fields.put(
                            field.name(), widened(field.type(), row.values().get(field.name()))));
            return new Row(fields);
        } else if (value instanceof List<?> items && kind == ColumnType.Kind.LIST) {
            return items.stream().map(item -> widened(type.child(0), item)).toList();
        } else if (value instanceof Map<?, ?> entries && kind == ColumnType.Kind.MAP) {
            Map<Object, Object> map = new LinkedHashMap<>();
            entries.forEach((key, item) -> map.put(widened(type.child(0), key), widened(type.child(1), item)));
            return map;
        } else if (value instanceof LocalDate day && kind == ColumnType.Kind.TIMESTAMP) {
            return day.atStartOfDay();
        }
        return value instanceof Number number ? widened(type, number) : value;
    }

    private static Object widened(ColumnType type, Number number) {
        boolean whole = number instanceof Integer || number instanceof Long;
        return switch (type.kind()) {
            case INTEGER ->
                whole && type.precision() <= 32 && number.longValue() == number.intValue()
                        ? (Object) number.intValue()
                        : whole ? (Object) number.longValue() : number;
            case DOUBLE -> number.doubleValue();
            case DECIMAL ->
                whole || number instanceof BigDecimal
                        ? new BigDecimal(number.toString()).setScale(type.scale(), RoundingMode.DOWN)
                        : number;
            default -> number;
        };
    }
}
