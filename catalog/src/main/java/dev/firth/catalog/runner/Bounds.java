package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts what a run reports down to what the store keeps of it. */
final class Bounds {
    static final int RESULT_BYTES = 1 << 20;

    private static final int LONGEST_MESSAGE = 16_000;
    private static final String CUT =
            "The result was larger than 1 MiB, so some of it is left out. Its counts are whole";

    /** What is left for the fields that do not grow, and for the warning. */
    private static final int SPARE = 1024;

    private Bounds() {}

    static String cut(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(most - 1)) ? most - 2 : most - 1) + "…";
    }

    static Map<String, @Nullable Object> error(String code, String message, String hint) {
        return Json.object("code", code, "message", cut(message, LONGEST_MESSAGE), "hint", cut(hint, LONGEST_MESSAGE));
    }

    /** Unchanged if it fits. No value of a row is shortened, since that could hide a difference or show a false one. */
    static Map<String, @Nullable Object> result(Map<String, @Nullable Object> whole) {
        if (size(whole) <= RESULT_BYTES) {
            return whole;
        }
        Map<String, @Nullable Object> result = new LinkedHashMap<>(whole);
        if (result.get("steps") instanceof List<?> steps) {
            long share = RESULT_BYTES / 2 / Math.max(1, steps.size());
            result.put(
                    "steps",
                    steps.stream().map(step -> withoutLargeOutput(step, share)).toList());
        }
        while (size(result) > RESULT_BYTES - SPARE) {
            String largest = Collections.max(result.keySet(), Comparator.comparingLong(key -> size(result.get(key))));
            Object value = result.get(largest);
            long room = RESULT_BYTES - SPARE - (size(result) - size(value));
            result.put(largest, value instanceof List<?> items ? fitting(items, room) : null);
        }
        List<Object> warnings = new ArrayList<>(result.get("warnings") instanceof List<?> own ? own : List.of());
        warnings.add(CUT);
        result.put("warnings", warnings);
        return result;
    }

    private static Object withoutLargeOutput(Object step, long share) {
        Map<String, @Nullable Object> fields = new JsonFields((Map<?, ?>) step).copy();
        if (size(fields.get("output")) > share) {
            fields.put("output", null);
        }
        return fields;
    }

    private static List<Object> fitting(List<?> items, long room) {
        List<Object> kept = new ArrayList<>();
        long left = room - 2;
        for (Object item : items) {
            long size = size(item) + 1;
            if (size <= left) {
                kept.add(item);
                left -= size;
            }
        }
        return kept;
    }

    private static long size(@Nullable Object value) {
        return Json.write(value).getBytes(UTF_8).length;
    }
}
