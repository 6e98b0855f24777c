package dev.firth.parity;

import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shape in which two columns are compared, which decides how a value of either is encoded.
 *
 * @param scale for {@code NUMBER}, the larger of the two scales; for times, the digits of a second that are kept
 * @param rounding how times are cut to those digits, to match a reader that does so; null where all are kept
 * @param names the fields of a struct, in the order of encoding
 * @param children the fields of a struct, the element of a list, or the key and value of a map
 */
record Form(Shape shape, int scale, @Nullable RoundingMode rounding, List<String> names, List<Form> children) {
    /** What is encoded. docs/proof.md has the encoding of each. */
    enum Shape {
        BOOLEAN,
        NUMBER,
        FLOAT,
        TEXT,
        BYTES,
        BYTES_HASH,
        BYTES_LENGTH,
        DATE,
        TIME,
        TIMESTAMP,
        JSON,
        LIST,
        MAP,
        STRUCT
    }

    boolean rounds() {
        return rounding != null || children.stream().anyMatch(Form::rounds);
    }

    static Form of(Shape shape) {
        return new Form(shape, 0, null, List.of(), List.of());
    }
}
