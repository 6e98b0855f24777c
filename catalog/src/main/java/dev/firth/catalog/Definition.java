package dev.firth.catalog;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** All that the store says about how to follow one table: its entry, and the entries that it uses. */
record Definition(
        Entry table,
        @Nullable Entry volume,
        @Nullable Entry metadataVolume,
        @Nullable Entry integration) {
    /** The Delta table, or the root of the Iceberg one. */
    static final String LOCATION = "location";

    /** The mirror's root. No two tables that statements made have the same. */
    static final String MIRROR = Entry.USES + "mirror";

    /** Of a table that a lake's search named: the lake's root, the path from there, and the folder of its mirrors. */
    static final String LAKE = "lake";

    static final String PATH = "path";
    static final String MIRRORS = "mirrors";

    /** The metadata file, of a native table or of one that only a statement moves. Then the id of a link's table. */
    static final String METADATA = "metadata";

    static final String TABLE_UUID = "table-uuid";

    /** In place of the id that the oldest Iceberg tables lack. */
    static final String NO_UUID = "none";

    /** Of a table in another catalog: its namespace's levels and then its name there, and whether a discovery found it. */
    private static final String REMOTE_NAME = "remote-name";

    static final String IS_DISCOVERED = "discovered";

    static final String AUTO_REFRESH = "auto-refresh";
    static final String REFRESH_ON_LOAD = "refresh-on-load";

    /** Of an integration. */
    static final String FORMAT = "table-format";

    static final String ENABLED = "enabled";
    static final String INTERVAL = "refresh-interval-seconds";
    static final int USUAL_INTERVAL = 30;

    static Definition of(Entry table, Function<@Nullable String, @Nullable Entry> byId) {
        return new Definition(
                table,
                byId.apply(table.optional(Entry.VOLUME)),
                byId.apply(table.optional(Entry.METADATA_VOLUME)),
                byId.apply(table.optional(Entry.INTEGRATION)));
    }

    static Definition read(Entries entries, Entry table) throws SQLException {
        return new Definition(
                table,
                entries.withId(table.optional(Entry.VOLUME)),
                entries.withId(table.optional(Entry.METADATA_VOLUME)),
                entries.withId(table.optional(Entry.INTEGRATION)));
    }

    static String uuidOf(TableMetadata table) {
        return Objects.requireNonNullElse(table.uuid(), NO_UUID);
    }

    static TableIdentifier remoteName(Entry table) {
        return parsed(table.required(REMOTE_NAME));
    }

    static TableIdentifier parsed(String stored) {
        return TableIdentifier.of(Entry.items(stored).toArray(String[]::new));
    }

    static Entry withRemoteName(Entry table, TableIdentifier name) {
        return table.with(REMOTE_NAME, stored(name));
    }

    static String stored(TableIdentifier name) {
        List<String> parts = new ArrayList<>(List.of(name.namespace().levels()));
        parts.add(name.name());
        return Json.write(parts);
    }

    /** Where a followed table's truth is, for people. */
    static String source(Entry table) {
        String location = table.optional(LOCATION);
        return location == null ? remoteName(table) + " of another catalog" : location;
    }

    boolean isRemote() {
        return table.optional(REMOTE_NAME) != null;
    }

    /** Whether a linked database's discovery keeps it fresh, in place of a poll of its own. */
    boolean isSwept() {
        return table.is(IS_DISCOVERED) && table.kind() == Entry.Kind.LINK;
    }

    Definition with(Entry other) {
        return new Definition(other, volume, metadataVolume, integration);
    }

    Location location() {
        return Location.parse(table.required(LOCATION));
    }

    @Nullable
    String lake() {
        return table.optional(LAKE);
    }

    boolean isEnabled() {
        return integration == null || integration.is(ENABLED);
    }

    boolean isPolled() {
        return lake() != null || (table.is(AUTO_REFRESH) && isEnabled());
    }

    /** Unless the table says, it is so wherever auto-refresh was not turned off by name. */
    boolean refreshesOnLoad() {
        return Boolean.parseBoolean(
                table.body().getOrDefault(REFRESH_ON_LOAD, table.body().getOrDefault(AUTO_REFRESH, "true")));
    }

    /** Whether only a statement moves it. */
    boolean standsStill() {
        return lake() == null && !table.is(AUTO_REFRESH) && !refreshesOnLoad();
    }

    /** With the file at which a mirror stands still, since other syncs may move the mirror itself. */
    Definition pinnedAt(@Nullable LoadedTable published) {
        return table.kind() != Entry.Kind.MIRROR
                ? this
                : with(table.with(METADATA, standsStill() && published != null ? published.location() : null));
    }

    /** Null for a lake's table, which has the server's. */
    @Nullable
    Duration interval() {
        return integration == null
                ? null
                : Duration.ofSeconds(
                        Long.parseLong(table.body().getOrDefault(INTERVAL, integration.required(INTERVAL))));
    }

    /** The same for tables whose storage is slow or down together. */
    String lane() {
        String asks = isRemote() ? table.required(Entry.INTEGRATION) : "";
        return asks + table.body().getOrDefault(LAKE, table.body().getOrDefault(Entry.VOLUME, ""));
    }
}
