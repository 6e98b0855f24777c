package dev.firth.api;

import dev.firth.parity.CompareReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row that differs. Its maps are by column, with values as a JSON report has them, and null for NULL. */
public final class Difference {
    private final CompareReport.Difference report;

    Difference(CompareReport.Difference report) {
        this.report = report;
    }

    /** Returns {@code only_left}, {@code only_right} or {@code changed}. */
    public String kind() {
        return report.kind();
    }

    /** Returns the row's key. */
    public Map<String, Object> key() {
        return copy(report.key());
    }

    /** Returns the left row, or of a changed one the fields that differ. It is empty if the row is only on the right. */
    public Map<String, Object> left() {
        return copy(report.left());
    }

    /** Returns the same of the right row. */
    public Map<String, Object> right() {
        return copy(report.right());
    }

    @Override
    public String toString() {
        return kind() + " " + key() + ": " + left() + " against " + right();
    }

    private static Map<String, Object> copy(@Nullable Map<?, ?> values) {
        Map<String, Object> copy = new LinkedHashMap<>();
        if (values != null) {
            values.forEach((name, value) -> copy.put(String.valueOf(name), frozen(value)));
        }
        return Collections.unmodifiableMap(copy);
    }

    private static @Nullable Object frozen(@Nullable Object value) {
        if (value instanceof List<?> items) {
            List<@Nullable Object> copy = new ArrayList<>();
            items.forEach(item -> copy.add(frozen(item)));
            return Collections.unmodifiableList(copy);
        }
        return value instanceof Map<?, ?> fields ? copy(fields) : value;
    }
}
