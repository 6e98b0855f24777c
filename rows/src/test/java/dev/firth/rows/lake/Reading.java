package dev.firth.rows.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Storage;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads sources into the rows that the test kit's models hold. */
public final class Reading {
    private Reading() {}

    public static Source open(Object address) {
        return open(address, null);
    }

    public static Source open(Object address, Object pin) {
        return new Tables(Storage.local())
                .open(address.toString(), ReadOptions.DEFAULTS.pinnedAt(pin == null ? null : pin.toString()));
    }

    public static List<Row> rows(Object address) {
        return rows(open(address));
    }

    public static List<Row> rows(Source source) {
        return rows(source.parts(source.columns()), source.columns());
    }

    public static List<Row> rows(List<Part> parts, List<Column> columns) {
        List<Row> rows = new ArrayList<>();
        for (Part part : parts) {
            part.read(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    if (batch.shows(row)) {
                        int at = row;
                        rows.add(struct(columns, column -> batch.get(at, column)));
                    }
                }
                return true;
            });
        }
        return rows;
    }

    /** Holds every way of reading against the expected rows: whole parts, their pieces, and a count. */
    public static void assertRows(Source source, List<Row> expected, Object description) {
        List<Part> pieces = new ArrayList<>();
        source.parts(source.columns()).forEach(part -> pieces.addAll(part.split()));
        assertThat(tally(rows(source))).as("%s", description).isEqualTo(tally(expected));
        assertThat(tally(rows(pieces, source.columns()))).as("%s", description).isEqualTo(tally(expected));
        assertThat(rows(source.parts(List.of()), List.of()))
                .as("%s", description)
                .hasSameSizeAs(expected);
    }

    /** Fails if a part has the identity of one seen before, and other rows. */
    static void assertIdentities(Source source, Map<String, List<Row>> seen) {
        for (Part part : source.parts(source.columns())) {
            List<Row> rows = rows(List.of(part), source.columns());
            assertThat(part.identity()).isNotNull();
            assertThat(rows).isEqualTo(seen.computeIfAbsent(part.identity(), first -> rows));
        }
    }

    public static void assertRefused(ErrorCode code, String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FirthException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
                .hasMessageContaining(message);
    }

    public static List<Row> ids(long... ids) {
        return LongStream.of(ids).mapToObj(id -> Row.of("id", id)).toList();
    }

    /** Writes a Parquet file with the one column {@code id}. */
    public static Path parquet(Path file, long... ids) {
        ParquetFiles.write(file, "message m { optional int64 id; }", Map.of(), ids(ids));
        return file;
    }

    /** The files at any depth whose names match, in order. */
    public static List<Path> files(Path folder, String name) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches(name))
                    .sorted()
                    .toList();
        }
    }

    static Map<Row, Long> tally(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static Row struct(List<Column> fields, IntFunction<Object> values) {
        Map<String, Object> named = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            named.put(fields.get(i).name(), value(fields.get(i).type(), values.apply(i)));
        }
        return new Row(named);
    }

    private static Object value(ColumnType type, Object value) {
        if (value instanceof byte[] bytes) {
            return Bytes.of(bytes);
        } else if (value instanceof Long whole && type.precision() <= 32) {
            return Math.toIntExact(whole);
        } else if (value instanceof BigDecimal number) {
            return number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        } else if (value instanceof Object[] fields) {
            return struct(type.children(), i -> fields[i]);
        } else if (value instanceof dev.firth.rows.Variant variant) {
            return new Variant(json(variant.json()));
        } else if (value instanceof List<?> entries && type.kind() == ColumnType.Kind.MAP) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Object entry : entries) {
                Object[] pair = (Object[]) entry;
                map.put(value(type.child(0), pair[0]), value(type.child(1), pair[1]));
            }
            return map;
        } else if (value instanceof List<?> items) {
            return items.stream().map(item -> value(type.child(0), item)).toList();
        }
        return value;
    }

    private static Object json(Object value) {
        if (value instanceof Map<?, ?> object) {
            Map<Object, Object> converted = new LinkedHashMap<>();
            object.forEach((key, item) -> converted.put(key, json(item)));
            return converted;
        } else if (value instanceof List<?> items) {
            return items.stream().map(Reading::json).toList();
        }
        return value instanceof BigDecimal number ? (Object) number.doubleValue() : value;
    }
}
