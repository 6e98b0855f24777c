package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.Type;

/**
 * A primitive field's place in a Parquet schema.
 *
 * @param path the fields from the column down, and none inside a variant
 * @param names its path in the file, with the groups of lists and maps
 * @param label its name in a message
 * @param width the bytes of a value, or 0 where they vary
 */
record Leaf(
        StoredField field,
        List<StoredField> path,
        List<String> names,
        String label,
        Type physical,
        int width,
        int definition,
        int repetition,
        StoredNumbers numbers) {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Whether bounds mean anything. */
    boolean ordered() {
        return !path.isEmpty();
    }

    Chunk chunk() {
        return isBytes() ? new ByteChunk(this) : new NumberChunk(this);
    }

    /** The most that a chunk needs beyond its values: the frames of its last page and dictionary, and its footer. */
    long overhead() {
        long bytes = 260L + (isBytes() ? 2 * ByteChunk.FOOTER_BOUND : 4L * width);
        for (String name : names) {
            bytes += 3 + name.getBytes(UTF_8).length;
        }
        return bytes;
    }

    byte[] bytes(Object value) {
        if (field.type().kind() == ColumnType.Kind.DECIMAL) {
            byte[] least = numbers.unscaled(value).toByteArray();
            byte[] padded = new byte[width];
            Arrays.fill(padded, (byte) (least[0] >> 7));
            System.arraycopy(least, 0, padded, width - least.length, least.length);
            return padded;
        } else if (field.form() == StoredField.Form.UUID) {
            if (value instanceof String text && UUID_TEXT.matcher(text).matches()) {
                return HexFormat.of().parseHex(text.replace("-", ""));
            }
            throw FileErrors.misfit(label, "a UUID", FileErrors.shown(value));
        }
        byte[] bytes = Values.bytes(value);
        if (width > 0 && bytes.length != width) {
            throw FileErrors.misfit(label, "fixed(" + width + ")", "a value of " + bytes.length + " bytes");
        }
        return bytes;
    }

    private boolean isBytes() {
        return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    }
}
