package dev.firth.rows.text;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The column that is being read from one file: its options, and its place for errors and warnings. For one thread. */
final class CellContext {
    private final Location file;
    private final LongSupplier line;
    private final String column;
    private final TextOptions options;
    private final Notes notes;
    private final Set<String> noted = new HashSet<>();

    CellContext(Location file, LongSupplier line, String column, TextOptions options, Notes notes) {
        this.file = file;
        this.line = line;
        this.column = column;
        this.options = options;
        this.notes = notes;
    }

    String column() {
        return column;
    }

    TextOptions options() {
        return options;
    }

    @Nullable
    String option(Option option) {
        return options.get(option, column);
    }

    /** The option for this column alone. */
    String hint(Option option, String value) {
        return options.hint(option, column, value);
    }

    FirthException malformed(Object value, String problem, String hint) {
        return TextErrors.malformed(file, line.getAsLong(), subject(value) + problem, hint);
    }

    /** The option that is named applies to all columns, as a file's habits mostly do. */
    FirthException ambiguous(Object value, String problem, Option option, String first, String second) {
        return TextErrors.ambiguous(
                file,
                line.getAsLong(),
                subject(value) + problem,
                "Give " + options.either(option, first, second)
                        + (option.byColumn() ? ", or " + hint(option, first) + " for this column alone" : ""));
    }

    /** Warns once for the column. */
    void note(String topic, Object value, Supplier<String> remark) {
        if (noted.add(topic)) {
            notes.add(topic + " " + column, TextErrors.at(file, line.getAsLong()) + subject(value) + remark.get());
        }
    }

    private String subject(Object value) {
        return TextErrors.show(JsonTrees.text(value)) + " in column " + TextErrors.show(column) + " ";
    }
}
