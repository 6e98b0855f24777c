package dev.firth.rows.iceberg;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Partitions as a user writes them: {@code region}, {@code day(ts)}, {@code bucket(16, id)}. */
final class PartitionTerms {
    private static final Pattern CALL =
            Pattern.compile("(?is)(identity|year|month|day|hour|bucket|truncate)s?\\s*\\((.*)\\)");
    private static final Pattern WIDTH_FIRST = Pattern.compile("(?s)(?<width>\\d{1,9})\\s*,(?<column>.*)");
    private static final Pattern WIDTH_LAST = Pattern.compile("(?s)(?<column>.*),\\s*(?<width>\\d{1,9})");
    private static final String HINT =
            "Give a column, year(c), month(c), day(c), hour(c), bucket(N, c) or truncate(N, c)";

    private PartitionTerms() {}

    static PartitionSpec parse(List<String> terms, Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (String term : terms) {
            try {
                add(spec, term.strip(), schema);
                spec.build();
            } catch (IllegalArgumentException | org.apache.iceberg.exceptions.ValidationException e) {
                throw LoadErrors.usage("The table cannot be partitioned by " + term + ": " + e.getMessage(), HINT);
            }
        }
        return spec.build();
    }

    /** The same for two specs that cut a table alike. */
    static List<String> show(PartitionSpec spec) {
        return spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> {
                    String column = String.valueOf(spec.schema().findColumnName(field.sourceId()));
                    String call = field.transform().toString();
                    return field.transform().isIdentity()
                            ? column
                            : (call.endsWith("]") ? call.replace("[", "(").replace("]", ", ") : call + "(") + column
                                    + ")";
                })
                .toList();
    }

    private static void add(PartitionSpec.Builder spec, String term, Schema schema) {
        Matcher call = CALL.matcher(term);
        if (schema.findField(term) != null || !call.matches()) {
            spec.identity(column(term, schema));
            return;
        }
        String inside = call.group(2).strip();
        String transform = call.group(1).toLowerCase(Locale.ROOT);
        switch (transform) {
            case "identity" -> spec.identity(column(inside, schema));
            case "year" -> spec.year(column(inside, schema));
            case "month" -> spec.month(column(inside, schema));
            case "day" -> spec.day(column(inside, schema));
            case "hour" -> spec.hour(column(inside, schema));
            default -> {
                Matcher parts = Stream.of(WIDTH_FIRST, WIDTH_LAST)
                        .map(pattern -> pattern.matcher(inside))
                        .filter(Matcher::matches)
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("it needs a number and a column"));
                String column = column(parts.group("column").strip(), schema);
                int width = Integer.parseInt(parts.group("width"));
                if (transform.equals("bucket")) {
                    spec.bucket(column, width);
                } else {
                    spec.truncate(column, width);
                }
            }
        }
    }

    private static String column(String name, Schema schema) {
        Types.NestedField field = schema.findField(name);
        field = field == null ? schema.caseInsensitiveFindField(name) : field;
        if (field == null) {
            throw new IllegalArgumentException("it has no column " + name);
        } else if (schema.accessorForField(field.fieldId()) == null) {
            throw new IllegalArgumentException(name + " is inside a list or a map");
        }
        return schema.findColumnName(field.fieldId());
    }
}
