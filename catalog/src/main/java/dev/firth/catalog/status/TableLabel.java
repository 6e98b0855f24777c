package dev.firth.catalog.status;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the definitions alone say of a table.
 *
 * @param sqlName null for a lake's folder that has no name
 * @param order sorts by database, namespace and name, and is no other table's
 */
public record TableLabel(
        String id,
        String database,
        List<String> namespace,
        String name,
        @Nullable String sqlName,
        Kind kind,
        Upkeep upkeep,
        String location,
        String order) {
    /** {@code FOLDER} is a part of a lake that cannot be searched, or a table there that got no name. */
    public enum Kind {
        MIRROR,
        LINK,
        NATIVE,
        TREE,
        FOLDER;

        private final String word = name().toLowerCase(Locale.ROOT);

        @Override
        public String toString() {
            return word;
        }
    }

    /** What moves a table on. {@code LINKED} is its database's discovery. */
    public enum Upkeep {
        POLLED,
        ON_LOAD,
        BY_STATEMENT,
        LINKED,
        NATIVE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static String orderOf(List<String> names, String id) {
        return String.join("\1", names).toLowerCase(Locale.ROOT) + "\0" + id;
    }

    /** Whether its full name holds a text, which is in lower case. */
    public boolean matches(String text) {
        return order.substring(0, order.length() - id.length() - 1)
                        .replace('\1', '.')
                        .contains(text)
                || (sqlName != null
                        && text.indexOf('"') >= 0
                        && sqlName.toLowerCase(Locale.ROOT).contains(text));
    }
}
