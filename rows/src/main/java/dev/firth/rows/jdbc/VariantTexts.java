package dev.firth.rows.jdbc;

import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what Snowflake and Spark print for a variant, which is not quite JSON. */
final class VariantTexts {
    /** A string, to be passed over, or a word or number outside one. */
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[\\w.+-]++");

    private static final Pattern FLOAT = Pattern.compile("-?\\d\\.\\d+[eE][+-]?\\d{1,3}");

    private VariantTexts() {}

    /** {@code sawFloat} runs for each number with an exponent, which is how both print doubles and nothing else. */
    static Variant parse(String text, Runnable sawFloat) {
        return SqlTexts.json(
                TOKEN.matcher(text).replaceAll(token -> Matcher.quoteReplacement(strict(token.group(), sawFloat))));
    }

    private static String strict(String token, Runnable sawFloat) {
        if (FLOAT.matcher(token).matches()) {
            sawFloat.run();
            double number = Double.parseDouble(token);
            return Double.isFinite(number) ? Values.shortest(number).toString() : token;
        }
        return switch (token) {
            // SQL's NULL in a Snowflake array.
            case "undefined" -> "null";
            case "NaN", "Infinity", "-Infinity" -> '"' + token + '"';
            default -> token;
        };
    }
}
