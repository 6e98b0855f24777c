package dev.firth.copy;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations as people type them. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d|)");

    private Durations() {}

    /** A number with the unit ms, s, m, h or d. A bare number counts seconds. A capital M is refused. */
    public static Duration parse(String flag, String text) {
        Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new FirthException(
                    ErrorCode.USAGE, flag + " " + text + " is no duration", "Write it as 500ms, 30s, 5m, 1h or 7d");
        } else if (text.strip().endsWith("M")) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    flag + " " + text + " could mean minutes or months",
                    "Write " + parts.group(1)
                            + "m for minutes. There is no unit for months, so give days, such as 30d");
        }
        long unit = switch (parts.group(2)) {
            case "ms" -> 1;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            case "d" -> 86_400_000;
            default -> 1000;
        };
        return Duration.ofMillis(new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .longValue());
    }
}
