package dev.firth.copy;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Flag values such as {@code a,b} and {@code a=x,b=y}. A name with a comma or an equals sign goes in double quotes. */
final class Lists {
    private static final Pattern WORD = Pattern.compile("\\s*+(?:\"((?:[^\"]++|\"\")*+)\"\\s*|([^,=]*))(,|=|\\z)");

    private Lists() {}

    /** The items between commas, each as its words between equals signs. */
    static List<List<String>> items(String flag, List<String> values) {
        List<List<String>> items = new ArrayList<>();
        for (String value : values) {
            Matcher word = WORD.matcher(value);
            List<String> item = new ArrayList<>();
            while (word.find()) {
                String text = word.group(1) == null
                        ? word.group(2).strip()
                        : word.group(1).replace("\"\"", "\"");
                if (text.isEmpty()) {
                    throw new FirthException(
                            ErrorCode.USAGE,
                            flag + " has an empty name in '" + value + "'",
                            "Put a name between the commas");
                }
                item.add(text);
                if (!word.group(3).equals("=")) {
                    items.add(item);
                    item = new ArrayList<>();
                }
                if (word.group(3).isEmpty()) {
                    break;
                }
            }
        }
        return items;
    }

    static List<Map.Entry<String, String>> pairs(String flag, String shape, List<String> values) {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        for (List<String> item : items(flag, values)) {
            if (item.size() != 2) {
                throw new FirthException(
                        ErrorCode.USAGE, flag + " cannot take '" + String.join("=", item) + "'", "Write " + shape);
            }
            pairs.add(Map.entry(item.get(0), item.get(1)));
        }
        return pairs;
    }
}
