package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Operands.Unfit;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A timestamp in an expression: in UTC, or with no zone. */
record Moment(LocalDateTime time, boolean utc) {
    private static final Pattern FORM = Pattern.compile(
            "(?:(?<y>\\d{4})[-/](?<m>\\d\\d?)[-/](?<d>\\d\\d?)|(?<um>\\d\\d?)/(?<ud>\\d\\d?)/(?<uy>\\d{4}))"
                    + "(?:[T ](?<h>\\d\\d?):(?<min>\\d\\d)(?::(?<s>\\d\\d)(?:\\.(?<f>\\d{1,9}))?)?(?: ?(?<half>[AP]M))?"
                    + " ?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    static Moment now() {
        return new Moment(LocalDateTime.now(ZoneOffset.UTC), true);
    }

    /** Year first, or month first with slashes as .NET's invariant culture has it. */
    static Moment parse(@Nullable Object value) {
        Matcher parts = FORM.matcher(Operands.text(value).strip());
        if (!parts.matches()) {
            throw new Unfit("needs a timestamp such as 2026-01-31T12:00:00Z, and got " + Operands.kind(value));
        }
        String order = parts.group("y") == null ? "u" : "";
        String half = parts.group("half");
        LocalDateTime time = LocalDateTime.of(
                number(parts, order + "y"),
                number(parts, order + "m"),
                number(parts, order + "d"),
                half == null ? number(parts, "h") : number(parts, "h") % 12 + (half.equals("PM") ? 12 : 0),
                number(parts, "min"),
                number(parts, "s"),
                parts.group("f") == null
                        ? 0
                        : new BigDecimal("." + parts.group("f"))
                                .movePointRight(9)
                                .intValue());
        String zone = parts.group("zone");
        return new Moment(
                zone == null ? time : time.minusSeconds(ZoneOffset.of(zone).getTotalSeconds()), zone != null);
    }

    Moment at(LocalDateTime other) {
        return new Moment(other, utc);
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
