package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a deletion vector is.
 *
 * @param offset its place in the file, or -1 where the log gives none
 */
public record VectorDescriptor(String storageType, String pathOrInline, long offset, int size, long cardinality) {
    /** The {@link #id} of no vector. */
    public static final long NONE = 0;

    static VectorDescriptor parse(Fields vector) {
        long size = vector.number("sizeInBytes");
        if (size < 0 || size > Integer.MAX_VALUE - 16) {
            throw new MalformedAction("a deletion vector has the size " + size);
        }
        return new VectorDescriptor(
                vector.text("storageType"),
                vector.text("pathOrInlineDv"),
                vector.number("offset", -1),
                (int) size,
                vector.number("cardinality"));
    }

    Map<String, @Nullable Object> toAction() {
        Map<String, @Nullable Object> fields = Json.object(
                "storageType",
                storageType,
                "pathOrInlineDv",
                pathOrInline,
                "sizeInBytes",
                size,
                "cardinality",
                cardinality);
        if (offset >= 0) {
            fields.put("offset", offset);
        }
        return fields;
    }

    /** A hash of what the protocol calls the vector's unique ID. With the path it identifies a logical file. Stored. */
    public static long id(@Nullable VectorDescriptor vector) {
        return vector == null
                ? NONE
                : FileKey.of(vector.storageType + vector.pathOrInline + '@' + vector.offset)
                                .high()
                        | 1;
    }
}
