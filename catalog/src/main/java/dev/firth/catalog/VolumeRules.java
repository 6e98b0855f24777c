package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An external volume. */
record VolumeRules(Catalog catalog, Resolver names) implements Rules {
    static final String METADATA_VOLUME = "METADATA_VOLUME";

    private static final String LOCATIONS = "STORAGE_LOCATIONS";
    private static final String WRITES = "ALLOW_WRITES";

    /** The id of the volume that an option names, which must allow writes. */
    static String writable(Entries entries, Resolver names, Options options, String key) throws SQLException {
        String id = names.used(entries, options, key, ObjectType.VOLUME);
        if (!Objects.requireNonNull(entries.withId(id)).is(Volume.WRITABLE)) {
            throw options.value(key)
                    .at()
                    .error(ErrorCode.READ_ONLY, key + " names a volume that allows no writes", "Name another");
        }
        return id;
    }

    @Override
    public List<String> keys() {
        return List.of(LOCATIONS, WRITES, METADATA_VOLUME);
    }

    @Override
    public List<String> mutableKeys() {
        return List.of(WRITES, METADATA_VOLUME);
    }

    @Override
    public Entry create(Entries entries, Entry blank, Options options) throws SQLException {
        Entry entry = Rules.super.create(entries, blank.with(Volume.WRITABLE, "true"), options);
        StorageLocations reader = new StorageLocations(catalog.vault());
        return with(
                entry,
                options.groups(LOCATIONS).stream().map(reader::read).toList(),
                options.value(LOCATIONS).at());
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) throws SQLException {
        Entry changed = Rules.withTruth(entry, Volume.WRITABLE, options, WRITES);
        if (!options.has(METADATA_VOLUME)) {
            return changed;
        }
        String other = writable(entries, names, options, METADATA_VOLUME);
        return changed.with(Entry.METADATA_VOLUME, other.equals(entry.id()) ? null : other);
    }

    @Override
    public Map<String, String> removable(Entry entry) {
        return Map.of(METADATA_VOLUME, Entry.METADATA_VOLUME);
    }

    @Override
    public Entry special(Entries entries, Entry entry, Change change) throws SQLException {
        StorageLocations reader = new StorageLocations(catalog.vault());
        List<Map<String, String>> locations = Volume.locations(entry);
        if (change instanceof Change.AddLocation add) {
            locations.add(reader.read(add.location()));
            return with(entry, locations, add.location().value("NAME").at());
        } else if (change instanceof Change.UpdateLocation update) {
            int index = indexOf(locations, update.name());
            locations.set(
                    index,
                    reader.withCredentials(
                            locations.get(index), update.options().only(StorageLocations.CREDENTIALS)));
            return with(entry, locations, update.name());
        }
        Token name = ((Change.RemoveLocation) change).name();
        int index = indexOf(locations, name);
        if (index == 0 && !entries.using(entry.id()).isEmpty()) {
            throw name.error(ErrorCode.IN_USE, "this storage location is in use", "Drop the volume's tables first");
        }
        locations.remove(index);
        return with(entry, locations, name);
    }

    @Override
    public List<String> columns() {
        return List.of("storage_provider", "storage_base_url", "allow_writes", "metadata_volume");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) throws SQLException {
        List<Map<String, String>> locations = Volume.locations(entry);
        Map<String, @Nullable Object> described = Json.object(
                "storage_provider", locations.get(0).get(Volume.PROVIDER),
                "storage_base_url", Volume.root(entry),
                "allow_writes", entry.is(Volume.WRITABLE),
                "metadata_volume", Rules.nameOf(entries, entry, Entry.METADATA_VOLUME),
                "active", locations.get(0).get(Volume.NAME));
        for (int i = 0; i < locations.size(); i++) {
            Map<String, String> location = locations.get(i);
            described.put(
                    "storage_location_" + (i + 1),
                    Json.write(Json.object(
                            "NAME", location.get(Volume.NAME),
                            "STORAGE_PROVIDER", location.get(Volume.PROVIDER),
                            "STORAGE_BASE_URL", location.get(Volume.ROOT),
                            "SETTINGS", StoredSettings.shown(location))));
        }
        return described;
    }

    @Override
    public Map<String, @Nullable Object> options(Entries entries, Entry entry) throws SQLException {
        List<?> locations = Volume.locations(entry).stream()
                .map(location -> Json.object(
                        "name", location.get(Volume.NAME),
                        "storage_provider", location.get(Volume.PROVIDER),
                        "storage_base_url", location.get(Volume.ROOT),
                        "settings", StoredSettings.shown(location)))
                .toList();
        return Json.object(
                "storage_locations", locations,
                "allow_writes", entry.is(Volume.WRITABLE),
                "metadata_volume", Rules.nameOf(entries, entry, Entry.METADATA_VOLUME));
    }

    private Entry with(Entry entry, List<Map<String, String>> locations, Token at) {
        if (locations.isEmpty()
                || locations.stream()
                                .map(location -> location.get(Volume.NAME))
                                .distinct()
                                .count()
                        < locations.size()) {
            throw at.error(ErrorCode.USAGE, "a volume needs a storage location, and each its own name", "Correct them");
        }
        locations.forEach(location -> catalog.origins()
                .volumes()
                .check(location, Name.of(entry.name()).toString()));
        return Volume.withLocations(entry, locations);
    }

    private static int indexOf(List<Map<String, String>> locations, Token name) {
        int index = locations.stream()
                .map(location -> location.get(Volume.NAME))
                .toList()
                .indexOf(name.text());
        if (index < 0) {
            throw name.error(
                    ErrorCode.NO_SUCH_OBJECT, "the volume has no such storage location", "DESCRIBE lists its own");
        }
        return index;
    }
}
