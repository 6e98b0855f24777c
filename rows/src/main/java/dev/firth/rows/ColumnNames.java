package dev.firth.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches names: exactly where that is possible, and else in any case, as long as that leaves no doubt. */
public final class ColumnNames {
    /** The order of encoding, which is the same whichever side is the left. */
    public static final Comparator<String> ORDER = Comparator.<String, byte[]>comparing(
                    name -> fold(name).getBytes(UTF_8), Arrays::compareUnsigned)
            .thenComparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

    private ColumnNames() {}

    public static @Nullable String find(String name, Collection<String> names) {
        if (names.contains(name)) {
            return name;
        }
        List<String> alike = new ArrayList<>(names);
        alike.removeIf(other -> !fold(other).equals(fold(name)));
        return alike.size() == 1 ? alike.get(0) : null;
    }

    /** The right name of each left one that has a partner. */
    public static Map<String, String> match(Collection<String> left, Collection<String> right) {
        Map<String, String> partners = new HashMap<>();
        Set<String> spareRight = new LinkedHashSet<>(right);
        List<String> spareLeft = new ArrayList<>();
        for (String name : left) {
            if (spareRight.remove(name)) {
                partners.put(name, name);
            } else {
                spareLeft.add(name);
            }
        }
        for (String name : spareLeft) {
            String partner = find(name, spareRight);
            if (partner != null && name.equals(find(partner, spareLeft))) {
                partners.put(name, partner);
            }
        }
        return partners;
    }

    public static Map<String, Column> index(List<Column> columns) {
        Map<String, Column> byName = new LinkedHashMap<>();
        for (Column column : columns) {
            if (byName.put(column.name(), column) != null) {
                throw new FirthException(
                        ErrorCode.UNSUPPORTED_SCHEMA,
                        "A table has two columns or fields named " + column.name(),
                        "Give each a name of its own");
            }
        }
        return byName;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
