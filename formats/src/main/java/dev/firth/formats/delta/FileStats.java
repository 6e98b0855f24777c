package dev.firth.formats.delta;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statistics of one file. A bound that some reader could take for a tighter one is moved outward or left out. */
public final class FileStats {
    private static final int TEXT_LENGTH = 32;
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    private final long rows;
    private final Branch lows = new Branch();
    private final Branch highs = new Branch();
    private final Branch nullCounts = new Branch();

    /** @param rows those that a vector deletes among them */
    public FileStats(long rows) {
        this.rows = rows;
    }

    /**
     * Adds a primitive field that is in no list or map.
     *
     * @param path physical names, from the column down
     * @param nulls negative if it is not known
     * @param mayHoldNaN readers disagree on where NaN sorts, so such a field gets no bounds
     * @param min a number, a text, a {@code LocalDate}, a {@code LocalDateTime} or an {@code Instant}; any other is left out
     */
    public FileStats add(
            List<String> path, long nulls, boolean mayHoldNaN, @Nullable Object min, @Nullable Object max) {
        if (nulls >= 0) {
            nullCounts.put(path, Long.toString(nulls));
        }
        String low = mayHoldNaN ? null : bound(min, false);
        String high = mayHoldNaN ? null : bound(max, true);
        if (low != null && high != null) {
            lows.put(path, low);
            highs.put(path, high);
        }
        return this;
    }

    public String toJson() {
        return "{\"numRecords\":" + rows + lows.member("minValues") + highs.member("maxValues")
                + nullCounts.member("nullCount") + "}";
    }

    /** Statistics as plain values. Absent or unreadable ones are empty. */
    public static Map<?, ?> parse(@Nullable String stats) {
        try {
            return stats == null ? Map.of() : Json.parseObject(stats);
        } catch (IOException | NumberFormatException e) {
            return Map.of();
        }
    }

    /** The statistics of a file that has lost rows. Numbers are copied as text, which keeps a zero's sign. */
    static String widened(@Nullable String stats, long rows) {
        StringWriter text = new StringWriter();
        try (JsonParser in =
                        Json.FACTORY.createParser(stats == null || parse(stats).isEmpty() ? "{}" : stats);
                JsonGenerator out = Json.FACTORY.createGenerator(text)) {
            in.nextToken();
            out.writeStartObject();
            out.writeNumberField("numRecords", rows);
            out.writeBooleanField("tightBounds", false);
            for (JsonToken token = in.nextToken(); !in.getParsingContext().inRoot(); token = in.nextToken()) {
                if (token == JsonToken.FIELD_NAME
                        && in.getParsingContext().getParent().inRoot()
                        && List.of("numRecords", "tightBounds").contains(in.currentName())) {
                    in.nextToken();
                    in.skipChildren();
                } else if (token.isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
            }
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** As JSON. */
    private static @Nullable String bound(@Nullable Object value, boolean upper) {
        if (value instanceof Long || value instanceof Integer) {
            return value.toString();
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Float || value instanceof Double) {
            // A float is spelled as its double, so that the bound still holds once the column is widened.
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? Double.toString(number) : null;
        } else if (value instanceof String text) {
            String cut = cut(text, upper);
            return cut == null ? null : Json.write(cut);
        } else if (value instanceof LocalDate date) {
            return PartitionValues.isSpelledAlike(date) ? '"' + date.toString() + '"' : null;
        } else if (value instanceof Instant instant) {
            return time(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), upper, "Z");
        }
        return value instanceof LocalDateTime time ? time(time, upper, "") : null;
    }

    private static @Nullable String time(LocalDateTime time, boolean upper, String zone) {
        LocalDateTime rounded = (upper ? time.plusNanos(999_999) : time).truncatedTo(ChronoUnit.MILLIS);
        return PartitionValues.isSpelledAlike(rounded.toLocalDate()) ? '"' + MILLIS.format(rounded) + zone + '"' : null;
    }

    private static @Nullable String cut(String text, boolean upper) {
        int[] points = text.codePoints().limit(TEXT_LENGTH + 1).toArray();
        if (points.length <= TEXT_LENGTH) {
            return text;
        } else if (!upper) {
            return new String(points, 0, TEXT_LENGTH);
        }
        for (int last = TEXT_LENGTH - 1; last >= 0; last--) {
            if (points[last] < Character.MAX_CODE_POINT) {
                points[last] += points[last] == Character.MIN_SURROGATE - 1 ? 0x801 : 1;
                return new String(points, 0, last + 1);
            }
        }
        return null;
    }

    /** An object whose members are JSON texts or further objects. */
    private static final class Branch {
        private final Map<String, Object> members = new LinkedHashMap<>();

        void put(List<String> path, String json) {
            if (path.size() == 1) {
                members.put(path.get(0), json);
            } else {
                ((Branch) members.computeIfAbsent(path.get(0), absent -> new Branch()))
                        .put(path.subList(1, path.size()), json);
            }
        }

        String member(String name) {
            return members.isEmpty() ? "" : ",\"" + name + "\":" + this;
        }

        @Override
        public String toString() {
            return members.entrySet().stream()
                    .map(member -> Json.write(member.getKey()) + ":" + member.getValue())
                    .collect(Collectors.joining(",", "{", "}"));
        }
    }
}
