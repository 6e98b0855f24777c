package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The spellings of NULL that a user has listed, as UTF-8. */
final class NullMarkers {
    private final byte[][] markers;

    NullMarkers(TextOptions options) {
        markers =
                options.nullMarkers().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    boolean isEmpty() {
        return markers.length == 0;
    }

    boolean contain(byte[] bytes, int start, int length) {
        for (byte[] marker : markers) {
            if (marker.length == length && Arrays.equals(marker, 0, length, bytes, start, start + length)) {
                return true;
            }
        }
        return false;
    }
}
