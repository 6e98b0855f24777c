package dev.firth.catalog;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Fingerprint;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides where the mirror of a table in a volume goes. */
record MirrorPlaces(Catalog catalog) {
    /** No database's folder has a dot in its name. */
    private static final String MIRRORS = "firth.mirrors";

    /** Another table whose mirror has this root, if there is one. */
    static @Nullable Entry sharer(Entries entries, String mirror, @Nullable Entry replaced) throws SQLException {
        return entries.using(mirror).stream()
                .filter(user -> replaced == null || !user.id().equals(replaced.id()))
                .findFirst()
                .orElse(null);
    }

    /**
     * The entry with its mirror's root and that root's volume. It may name the latter already.
     *
     * @param folder in that volume, or null for the usual one
     * @param replaced a table that gives its mirror up
     */
    Entry place(Entries entries, Entry table, @Nullable String folder, @Nullable Entry replaced) throws SQLException {
        Entry volume = Objects.requireNonNull(entries.withId(table.required(Entry.VOLUME)));
        Location location = Location.parse(table.required(Definition.LOCATION));
        String usual = volume.body().getOrDefault(Entry.METADATA_VOLUME, volume.is(Volume.WRITABLE) ? volume.id() : "");
        Entry home = entries.withId(table.body().getOrDefault(Entry.METADATA_VOLUME, usual));
        Location root = home == null ? catalog.warehouse() : Volume.root(home);
        if (root.isLocal() && !location.isLocal()) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The mirror of a table in a bucket cannot lie on a local disk, where engines do not reach",
                    "Name a writable volume in a bucket, with METADATA_VOLUME = NAME");
        }
        Entry placed = table.with(Entry.METADATA_VOLUME, home == null ? null : home.id());
        if (folder != null) {
            Volume files = home == null
                    ? new Volume("of the warehouse", root, catalog.origins().own())
                    : catalog.origins().volumes().open(home);
            return placed.with(Definition.MIRROR, files.resolve(folder).toString());
        }
        String first = (volume.equals(home)
                        ? location.resolve("_iceberg")
                        : root.resolve(MIRRORS)
                                .resolve(Placement.folderName(location.name()) + "-" + Fingerprint.of(location)))
                .toString();
        // Two tables over one Delta table may differ in their options and in their versions. The usual place is for one
        // that keeps up, since that is what any other sync of it expects there.
        String mirror = new Definition(table, null, null, null).standsStill() ? first + "_2" : first;
        for (int number = 2; sharer(entries, mirror, replaced) != null; number++) {
            mirror = first + "_" + number;
        }
        return placed.with(Definition.MIRROR, mirror);
    }
}
