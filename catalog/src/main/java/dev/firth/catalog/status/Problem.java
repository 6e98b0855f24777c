package dev.firth.catalog.status;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure that is kept for later readers. */
public record Problem(String code, String message, String hint) {
    public static Problem of(FirthException failure) {
        return new Problem(failure.code().name(), failure.getMessage(), failure.hint());
    }

    /** Of a text in which the hint is the last sentence. */
    public static Problem ofText(String code, String text) {
        int end = text.lastIndexOf(". ");
        return end < 0
                ? new Problem(code, text, "")
                : new Problem(code, text.substring(0, end), text.substring(end + 2));
    }

    public Map<String, @Nullable Object> fields() {
        return Json.object("code", code, "message", message, "hint", hint);
    }
}
