package dev.firth.catalog;

import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Value;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.links.RemoteTable;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Turns the options of {@code CREATE ICEBERG TABLE} into where the table is. */
record TableSources(Catalog catalog, Resolver names) {
    static final String BASE_LOCATION = "BASE_LOCATION";
    static final String METADATA_FILE_PATH = "METADATA_FILE_PATH";
    static final String MIRROR_LOCATION = "MIRROR_LOCATION";
    static final String TABLE_NAME = "CATALOG_TABLE_NAME";

    /** Set on a link that was given a folder, whose newest metadata is its own. */
    static final String NEWEST = "newest";

    /** A link to one metadata file. */
    static Entry atFile(Entry link, Location file) {
        return link.with(NEWEST, null)
                .with(Definition.METADATA, file.toString())
                .with(Definition.LOCATION, file.parent().parent().toString());
    }

    /**
     * An entry that is not stored yet.
     *
     * @param replaced gives its mirror up
     * @param chosen the integration, or null for the one that the options or the schema name
     */
    Entry draft(Trail schema, String name, Options options, @Nullable Entry replaced, @Nullable Entry chosen) {
        Store store = catalog.store();
        Entry integration = chosen != null
                ? chosen
                : store.read(entries -> used(entries, schema, options, ContainerRules.CATALOG, ObjectType.INTEGRATION));
        boolean isRemote = IntegrationRules.isRemote(integration);
        boolean needsNone = isRemote && !IntegrationRules.isMetastore(integration);
        Entry volume = needsNone && !options.has(ContainerRules.VOLUME) && schema.inherited(Entry.VOLUME) == null
                ? null
                : store.read(entries -> used(entries, schema, options, ContainerRules.VOLUME, ObjectType.VOLUME));
        Entry blank = Entry.create(schema.last().id(), Entry.Kind.LINK, Names.valid(name), Map.of())
                .with(Entry.INTEGRATION, integration.id())
                .with(Entry.VOLUME, volume == null ? null : volume.id());
        Entry table = isRemote
                ? inCatalog(new Definition(blank, volume, null, integration), options)
                : inVolume(
                        blank, integration, catalog.origins().volumes().open(Objects.requireNonNull(volume)), options);
        return store.read(entries -> {
            Entry defined = new TableRules(catalog, names, table.kind()).create(entries, table, options);
            return table.kind() == Entry.Kind.MIRROR ? withMirror(entries, defined, options, replaced) : defined;
        });
    }

    private static Entry inVolume(Entry blank, Entry integration, Volume files, Options options) {
        options.forbid("goes with an integration with another catalog", TABLE_NAME, IntegrationRules.NAMESPACE_OPTION);
        if (integration.required(Definition.FORMAT).equals("DELTA")) {
            return blank.as(Entry.Kind.MIRROR)
                    .with(
                            Definition.LOCATION,
                            files.resolve(options.text(BASE_LOCATION)).toString());
        } else if (!options.has(METADATA_FILE_PATH)) {
            return blank.with(NEWEST, "true")
                    .with(
                            Definition.LOCATION,
                            files.resolve(options.text(BASE_LOCATION)).toString());
        }
        Location base = options.has(BASE_LOCATION) ? files.resolve(options.text(BASE_LOCATION)) : files.root();
        return atFile(blank, new Volume(files.name(), base, files.files()).resolve(options.text(METADATA_FILE_PATH)));
    }

    /** Only the other catalog knows whether it is a Delta table. */
    private Entry inCatalog(Definition blank, Options options) {
        options.forbid("goes with an integration with files alone", BASE_LOCATION, METADATA_FILE_PATH);
        Namespace namespace = remoteNamespace(
                options, IntegrationRules.NAMESPACE_OPTION, Objects.requireNonNull(blank.integration()));
        Entry table = Definition.withRemoteName(
                blank.table(), TableIdentifier.of(namespace, Names.valid(options.text(TABLE_NAME))));
        Link link = catalog.origins().link(blank);
        RemoteTable answer = link.remote().client().load(Definition.remoteName(table), null);
        if (answer == null) {
            throw RemoteOrigin.gone(table);
        }
        link.remote().answered();
        return answer instanceof RemoteTable.Delta delta
                ? table.as(Entry.Kind.MIRROR)
                        .with(Definition.LOCATION, link.delta(delta).toString())
                : table;
    }

    /** A namespace is a string with dots between its levels, or a list of them. The integration may have a default. */
    static Namespace remoteNamespace(Options options, String namespaceKey, Entry integration) {
        String usual = integration.optional(IntegrationRules.NAMESPACE);
        List<String> levels = !options.has(namespaceKey) && usual != null
                ? List.of(usual.split("\\.", -1))
                : options.value(namespaceKey) instanceof Value.Items
                        ? options.texts(namespaceKey)
                        : List.of(options.text(namespaceKey).split("\\.", -1));
        return Namespace.of(levels.stream().map(Names::valid).toArray(String[]::new));
    }

    private Entry withMirror(Entries entries, Entry table, Options options, @Nullable Entry replaced)
            throws SQLException {
        if (options.has(MIRROR_LOCATION)) {
            names.principal().requireAdministrator("choose where a mirror goes");
        }
        String home = options.has(VolumeRules.METADATA_VOLUME)
                ? VolumeRules.writable(entries, names, options, VolumeRules.METADATA_VOLUME)
                : null;
        return new MirrorPlaces(catalog)
                .place(
                        entries,
                        table.with(Entry.METADATA_VOLUME, home),
                        options.has(MIRROR_LOCATION) ? options.text(MIRROR_LOCATION) : null,
                        replaced);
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
