package dev.firth.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.catalog.store.Store;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What tables' names were found to mean for principals, for as long as no entry and no grant changes. A load then asks the
 * store one small question, in place of one for each level of the name and for its grants.
 */
final class Lookups {
    private static final int MOST = 10_000;

    private final Store store;
    private final Cache<Key, Answer> answers =
            Caffeine.newBuilder().maximumSize(MOST).executor(Runnable::run).build();

    private record Key(String database, Set<String> holders, TableIdentifier name) {}

    private record Answer(long edition, Database.Found found) {}

    Lookups(Store store) {
        this.store = store;
    }

    Database.@Nullable Found get(Tree tree, TableIdentifier name, Supplier<Database.@Nullable Found> lookup) {
        // Read first, so that an answer is never older than its edition.
        long edition = store.read(entries -> entries.jdbc().edition());
        Key key = new Key(tree.database().id(), tree.principal().holders(), name);
        Answer known = answers.getIfPresent(key);
        if (known != null && known.edition == edition) {
            return known.found;
        }
        Database.Found found = lookup.get();
        if (found != null) {
            answers.put(key, new Answer(edition, found));
        }
        return found;
    }
}
