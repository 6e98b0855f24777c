package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.formats.Fingerprint;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the options of {@code CREATE ICEBERG TABLE} into where the table is, and where its mirror goes. */
record TableSources(Catalog catalog, Resolver names) {
    static final String BASE_LOCATION = "BASE_LOCATION";
    static final String METADATA_FILE_PATH = "METADATA_FILE_PATH";
    static final String MIRROR_LOCATION = "MIRROR_LOCATION";

    /** Set on a link that was given a folder, whose newest metadata is its own. */
    static final String NEWEST = "newest";

    /** No database's folder has a dot in its name. */
    private static final String MIRRORS = "firth.mirrors";

    /** An entry that is not stored yet. It reads no file. {@code replaced} gives its mirror up. */
    Entry draft(Entries entries, Trail schema, String name, Options options, @Nullable Entry replaced)
            throws SQLException {
        Entry integration = used(entries, schema, options, ContainerRules.CATALOG, ObjectType.INTEGRATION);
        Entry volume = used(entries, schema, options, ContainerRules.VOLUME, ObjectType.VOLUME);
        Entry.Kind kind = integration.required(Definition.FORMAT).equals("DELTA") ? Entry.Kind.MIRROR : Entry.Kind.LINK;
        Entry blank = Entry.create(
                schema.last().id(),
                kind,
                Tree.valid(name),
                Map.of(Entry.INTEGRATION, integration.id(), Entry.VOLUME, volume.id()));
        Entry table = new TableRules(catalog, names, kind).create(entries, blank, options);
        Volume files = catalog.origins().volumes().open(volume);
        if (!options.has(METADATA_FILE_PATH)) {
            Location location = files.resolve(options.text(BASE_LOCATION));
            table = table.with(Definition.LOCATION, location.toString());
            return kind == Entry.Kind.LINK
                    ? table.with(NEWEST, "true")
                    : withMirror(entries, table, volume, options, replaced);
        }
        Location base = options.has(BASE_LOCATION) ? files.resolve(options.text(BASE_LOCATION)) : files.root();
        return atFile(table, new Volume(files.name(), base, files.files()).resolve(options.text(METADATA_FILE_PATH)));
    }

    /** A link to one metadata file. */
    static Entry atFile(Entry link, Location file) {
        return link.with(NEWEST, null)
                .with(Definition.METADATA, file.toString())
                .with(Definition.LOCATION, file.parent().parent().toString());
    }

    /** Another table whose mirror has this root, if there is one. */
    static @Nullable Entry sharer(Entries entries, String mirror, @Nullable Entry replaced) throws SQLException {
        return entries.using(mirror).stream()
                .filter(user -> replaced == null || !user.id().equals(replaced.id()))
                .findFirst()
                .orElse(null);
    }

    private Entry withMirror(Entries entries, Entry table, Entry volume, Options options, @Nullable Entry replaced)
            throws SQLException {
        Location location = Location.parse(table.required(Definition.LOCATION));
        String homeId = options.has(VolumeRules.METADATA_VOLUME)
                ? VolumeRules.writable(entries, names, options, VolumeRules.METADATA_VOLUME)
                : volume.body().getOrDefault(Entry.METADATA_VOLUME, volume.is(Volume.WRITABLE) ? volume.id() : "");
        Entry home = entries.withId(homeId);
        Location root = home == null ? catalog.warehouse() : Volume.root(home);
        if (root.isLocal() && !location.isLocal()) {
            throw options.value(BASE_LOCATION)
                    .at()
                    .error(
                            ErrorCode.USAGE,
                            "the mirror of a table in a bucket cannot lie on a local disk, where engines do not reach",
                            "Name a writable volume in a bucket, with METADATA_VOLUME = NAME");
        }
        Entry placed = table.with(Entry.METADATA_VOLUME, home == null ? null : homeId);
        if (options.has(MIRROR_LOCATION)) {
            names.principal().requireAdministrator("choose where a mirror goes");
            Volume files = home == null
                    ? new Volume("of the warehouse", root, catalog.origins().own())
                    : catalog.origins().volumes().open(home);
            return placed.with(
                    Definition.MIRROR,
                    files.resolve(options.text(MIRROR_LOCATION)).toString());
        }
        String first = (homeId.equals(volume.id())
                        ? location.resolve("_iceberg")
                        : root.resolve(MIRRORS)
                                .resolve(Placement.folderName(location.name()) + "-" + Fingerprint.of(location)))
                .toString();
        // Two tables over one Delta table may differ in their options and in their versions.
        String mirror = first;
        for (int number = 2; sharer(entries, mirror, replaced) != null; number++) {
            mirror = first + "_" + number;
        }
        return placed.with(Definition.MIRROR, mirror);
    }

    /** What an option names, or else the default of the schema or the database. */
    private Entry used(Entries entries, Trail schema, Options options, String option, ObjectType type)
            throws SQLException {
        String inherited = schema.inherited(type == ObjectType.VOLUME ? Entry.VOLUME : Entry.INTEGRATION);
        String id = options.has(option) || inherited == null ? names.used(entries, options, option, type) : inherited;
        Entry used = Objects.requireNonNull(entries.withId(id));
        Rights.require(entries, names.principal(), Trail.of(used), Privilege.USAGE);
        return used;
    }
}
