package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Operands.Unfit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a value into SQL so that it stays a value. A dialect is a connection's type, or empty for a row filter. */
final class SqlQuotes {
    private SqlQuotes() {}

    /** A list gives its items with commas between them, for {@code IN}. */
    static String value(@Nullable Object value, String dialect) {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value).toUpperCase(Locale.ROOT);
        } else if (value instanceof Number) {
            // After a minus sign, a second one would start a comment.
            return Operands.text(value).replaceFirst("^-", " -");
        } else if (value instanceof List<?> list) {
            if (list.isEmpty()) {
                throw new Unfit("got an empty array, for which SQL has no spelling");
            }
            return list.stream().map(item -> value(item, dialect)).collect(Collectors.joining(", "));
        }
        String text = checked(Operands.text(value), dialect);
        String escaped = text.replace("\\", "\\\\");
        return switch (dialect) {
            case "snowflake" -> "'" + escaped.replace("'", "''") + "'";
            case "databricks" -> "'" + escaped.replace("'", "\\'").replace("$", "\\u0024") + "'";
            case "postgresql" -> (escaped.equals(text) ? "'" : " E'") + escaped.replace("'", "''") + "'";
            default -> "'" + text.replace("'", "''") + "'";
        };
    }

    static String name(String name, String dialect) {
        String quote = dialect.equals("databricks") ? "`" : "\"";
        return quote + checked(name, dialect).replace(quote, quote + quote) + quote;
    }

    private static String checked(String text, String dialect) {
        if (text.indexOf(0) >= 0) {
            throw new Unfit("got a text with a NUL character");
        } else if (dialect.equals("jdbc") && text.contains("\\")) {
            throw new Unfit("cannot tell what a backslash means to this driver; bind the value with parameters");
        }
        return text;
    }
}
