package dev.firth.links.spi;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a listing to its end, or fails. */
public final class Pages {
    /** A catalog that filters after it pages may send many pages with nothing in them, but not for ever. */
    private static final int MAX_BARREN_PAGES = 1000;

    private static final int MAX_ITEMS = 5_000_000;

    /** On the last page {@code next} is null or empty: catalogs end in both ways. */
    public record Page<T>(List<T> items, @Nullable String next) {}

    public interface Source<T> {
        /** The first page has no token. */
        Page<T> fetch(@Nullable String token);
    }

    private Pages() {}

    /** Of items with the same key, the last one counts. */
    public static <T> List<T> all(Source<T> source, Function<T, ?> key, LinkErrors errors, String action) {
        Map<Object, T> items = new LinkedHashMap<>();
        Set<String> tokens = new HashSet<>();
        String token = null;
        for (int barren = 0; barren < MAX_BARREN_PAGES && items.size() < MAX_ITEMS; ) {
            int before = items.size();
            Page<T> page = source.fetch(token);
            page.items().forEach(item -> items.put(key.apply(item), item));
            token = page.next();
            if (token == null || token.isEmpty()) {
                return List.copyOf(items.values());
            } else if (!tokens.add(token)) {
                throw errors.failed(action, "the catalog's pages go round in a circle");
            }
            barren = items.size() == before ? barren + 1 : 0;
        }
        throw errors.failed(action, "the catalog's pages do not end");
    }
}
