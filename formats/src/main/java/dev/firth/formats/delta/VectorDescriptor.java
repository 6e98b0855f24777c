package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a deletion vector is.
 *
 * @param offset its place in the file, or -1 where the log gives none
 */
public record VectorDescriptor(String storageType, String pathOrInline, long offset, int size, long cardinality) {
    /** The {@link #id} of no vector. */
    public static final long NONE = 0;

    /** The length and the checksum around a vector in a file. */
    static final int FRAME_BYTES = 8;

    private static final Pattern NAMED_BY_UUID =
            Pattern.compile("(?:(\\w+)/)?deletion_vector_([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\\.bin");

    /** A tree's vector: by its UUID where Delta's writers would name it so, and else by a relative path where it has one. */
    public static VectorDescriptor of(Location table, FileVector vector) {
        if (vector.size() < FRAME_BYTES || vector.size() > Integer.MAX_VALUE - 16) {
            throw new FirthException(
                    ErrorCode.CORRUPT_LOG,
                    "The tree of " + table + " gives a deletion vector the size " + vector.size(),
                    "Read an earlier version");
        }
        String path = LogPaths.spellLiteral(table, vector.location());
        int size = (int) vector.size() - FRAME_BYTES;
        Matcher named = NAMED_BY_UUID.matcher(path);
        if (named.matches()) {
            path = Objects.toString(named.group(1), "") + Base85Codec.encodeUUID(UUID.fromString(named.group(2)));
            return new VectorDescriptor("u", path, vector.offset(), size, vector.cardinality());
        }
        return Location.hasScheme(path)
                ? new VectorDescriptor(
                        "p", LogPaths.spellAbsolute(vector.location()), vector.offset(), size, vector.cardinality())
                : new VectorDescriptor("r", path, vector.offset(), size, vector.cardinality());
    }

    /** As a tree, and Iceberg, address it. It must not be inline. */
    public FileVector toTree(Location table) {
        // With no offset, the first vector is meant. It follows the file's version byte.
        return new FileVector(locate(table), offset < 0 ? 1 : offset, (long) size + FRAME_BYTES, cardinality);
    }

    public boolean isInline() {
        return storageType.equals("i");
    }

    /** Whether it has the storage type that only tree tables allow. */
    boolean isRelative() {
        return storageType.equals("r");
    }

    /** The same vector by its absolute path. It must not be inline. */
    VectorDescriptor toAbsolute(Location table) {
        return new VectorDescriptor("p", LogPaths.spellAbsolute(locate(table)), offset, size, cardinality);
    }

    private Location locate(Location table) {
        return switch (storageType) {
            case "p" -> LogPaths.resolve(table, pathOrInline);
            case "r" -> LogPaths.resolveLiteral(table, pathOrInline);
            case "u" -> {
                int split = pathOrInline.length() - Base85Codec.ENCODED_UUID_LENGTH;
                if (split < 0) {
                    throw new MalformedAction("it does not decode");
                }
                yield table.resolve(pathOrInline.substring(0, split))
                        .resolve("deletion_vector_" + Base85Codec.decodeUUID(pathOrInline.substring(split)) + ".bin");
            }
            default -> throw new MalformedAction("it has the unknown storage type " + storageType);
        };
    }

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
