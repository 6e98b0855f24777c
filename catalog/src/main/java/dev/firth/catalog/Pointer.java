package dev.firth.catalog;

import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * A native table's or a view's name, with the entry that it had when it was read.
 *
 * @param entry null where the name was free, or taken by something of another kind
 */
record Pointer(
        Tree tree,
        TableIdentifier name,
        Entry.Kind kind,
        @Nullable Entry entry) {
    private static final String METADATA = "metadata";
    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,9})[-.].*");

    /** Refuses a mirror where a table is asked for, since all who read a pointer go on to move it. */
    static Pointer read(Store store, Tree tree, TableIdentifier name, Entry.Kind kind) {
        Entry entry = tree.relation(store, name);
        if (entry != null && entry.kind() == Entry.Kind.MIRROR && kind == Entry.Kind.TABLE) {
            throw CatalogErrors.mirrorIsReadOnly(name, entry);
        }
        return new Pointer(tree, name, kind, entry != null && entry.kind() == kind ? entry : null);
    }

    static String metadataOf(Entry entry) {
        return entry.required(METADATA);
    }

    @Nullable
    String metadata() {
        return entry == null ? null : metadataOf(entry);
    }

    /** A name that no other commit has, numbered after the present file. */
    String nextFileName() {
        Matcher present = NUMBERED.matcher(
                entry == null ? "" : Location.parse(metadataOf(entry)).name());
        int number = present.matches() ? Integer.parseInt(present.group(1)) + 1 : 0;
        return String.format(Locale.ROOT, "%05d-%s.metadata.json", number, UUID.randomUUID());
    }

    /** Fails unless the name is as it was when it was read. */
    void move(Entries entries, String metadata) throws SQLException {
        if (entry == null) {
            tree.addRelation(entries, name, kind, Map.of(METADATA, metadata));
        } else if (!entries.replace(entry.withBody(Map.of(METADATA, metadata)))) {
            throw tree.relation(entries, name) == null
                    ? CatalogErrors.missing(kind, name)
                    : new CommitFailedException("Cannot commit to %s: another commit came first", name);
        }
    }
}
