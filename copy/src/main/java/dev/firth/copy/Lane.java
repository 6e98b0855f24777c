package dev.firth.copy;

import dev.firth.copy.convert.Conversion;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.SinkColumn;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One written column, from its supply to the sink.
 *
 * @param read its position among the columns that are read, or -1
 * @param given the type in which its supply gives it
 * @param conversions to a type that the user named, if any, and then to the sink's
 * @param isNew whether the sink gets it, or its type, by this copy
 */
record Lane(Supply supply, int read, ColumnType given, List<Conversion> conversions, SinkColumn column, boolean isNew) {
    /** Whether a proof can hold the supply's own values against the sink's. */
    boolean keepsKind() {
        return conversions.stream().allMatch(Conversion::keepsKind);
    }

    @Override
    public String toString() {
        String from = switch (supply.kind()) {
            case COLUMN ->
                supply.text()
                        + supply.steps().stream().map(step -> "[" + step + "]").collect(Collectors.joining()) + " "
                        + given;
            case CONSTANT -> "a constant";
            case FILE -> "the file's path";
        };
        return from + " -> " + column.name() + " " + column.type() + (isNew ? " (new)" : "");
    }
}
