package dev.firth.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import dev.firth.testkit.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every value of every readable version, against the model that wrote it. */
class RandomHistoryTest {
    private final Lake lake = new Lake();

    static IntStream seeds() {
        return IntStream.range(
                Integer.getInteger("firstSeed", 0),
                Integer.getInteger("firstSeed", 0) + Integer.getInteger("seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aQueryGivesTheRowsOfTheModel(int seed, @TempDir Path root) {
        RandomHistory history = RandomHistory.start(root, seed);
        history.run(8, version -> {});
        lake.mirror("t", history.table());
        assertRows("select * from t", history.table().latest(), history);
        assertSkippingLosesNothing(new Random(seed));
        for (Version version : history.table().readableVersions()) {
            assertRows("select * from t at(version => " + version.number() + ")", version, history);
        }
    }

    /** The second form of each filter means the same, and skips nothing. */
    private void assertSkippingLosesNothing(Random random) {
        Rows all = lake.run("select * from t");
        for (int i = 0; i < all.columns().size() && !all.values().isEmpty(); i++) {
            Object value = all.values().get(random.nextInt(all.values().size())).get(i);
            if (value != null && all.columns().get(i).type().matches("bigint|string|date|timestamp.*")) {
                String constant =
                        value instanceof String text ? "$$" + text.replace("+00:00", "") + "$$" : value.toString();
                String filter = Sql.name(all.columns().get(i).name())
                        + List.of(" = ", " < ", " >= ").get(random.nextInt(3))
                        + constant;
                assertThat(lake.text("select count(*) from t where " + filter))
                        .as(filter)
                        .isEqualTo(lake.text("select count(*) from t where (" + filter + ") is true"));
            }
        }
    }

    private void assertRows(String sql, Version version, RandomHistory history) {
        Rows rows = lake.run(sql);
        assertThat(rows.columns())
                .extracting(Rows.Heading::name)
                .isEqualTo(version.schema().names());
        List<Map<String, Object>> actual = new ArrayList<>();
        for (List<Object> values : rows.values()) {
            Map<String, Object> row = new HashMap<>();
            for (int i = 0; i < values.size(); i++) {
                Rows.Heading column = rows.columns().get(i);
                Object value = values.get(i);
                row.put(
                        column.name(),
                        value != null && column.type().matches("(?s)variant|.*>") ? parse((String) value) : value);
            }
            actual.add(row);
        }
        assertThat(actual).as("%s: %s", sql, history).hasSameSizeAs(version.rows());
        for (Row expected : version.rows()) {
            int found = IntStream.range(0, actual.size())
                    .filter(i -> matches(expected, actual.get(i)))
                    .findFirst()
                    .orElse(-1);
            assertThat(found)
                    .as(() -> sql + " lacks " + expected + " in " + actual)
                    .isNotNegative();
            actual.remove(found);
        }
    }

    private static boolean matches(Object expected, Object actual) {
        if (expected instanceof Variant variant) {
            return matches(variant.value(), actual);
        } else if (expected == null || actual == null) {
            return expected == actual;
        } else if (expected instanceof Row row) {
            return matches(row.values(), actual);
        } else if (expected instanceof List<?> items) {
            return actual instanceof List<?> others
                    && items.size() == others.size()
                    && IntStream.range(0, items.size()).allMatch(i -> matches(items.get(i), others.get(i)));
        } else if (expected instanceof Map<?, ?> map) {
            return actual instanceof Map<?, ?> other
                    && map.size() == other.size()
                    && map.entrySet().stream()
                            .allMatch(entry -> other.entrySet().stream()
                                    .anyMatch(candidate -> matchesKey(entry.getKey(), (String) candidate.getKey())
                                            && matches(entry.getValue(), candidate.getValue())));
        }
        String text = actual.toString();
        if (expected instanceof Double) {
            return expected.equals(Double.valueOf(text));
        } else if (expected instanceof Float) {
            return expected.equals(Float.valueOf(text));
        }
        return text(expected).equals(text);
    }

    private static boolean matchesKey(Object expected, String key) {
        return matches(
                expected,
                expected instanceof Row || expected instanceof List || expected instanceof Map ? parse(key) : key);
    }

    private static String text(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Bytes bytes) {
            return bytes.hex().toUpperCase(Locale.ROOT);
        } else if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value.toString();
    }

    /** Leaves stay text, so that no zero loses its sign. */
    private static Object parse(String json) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            return read(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(json, e);
        }
    }

    private static Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> object = new HashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                object.put(key, read(parser));
            }
            return object;
        }
        return parser.currentToken() == JsonToken.VALUE_NULL ? null : parser.getText();
    }
}
