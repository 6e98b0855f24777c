package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.links.RemoteTable;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What another catalog says of one name, beside what the store knew before it was asked.
 *
 * @param identity the table's id, or a Delta table's folder; null where it is gone, or was never read
 * @param state for {@link States}
 * @param delta its folder, if it is a Delta table that can be mirrored
 */
record Sighting(
        TableIdentifier name,
        Before before,
        boolean isGone,
        @Nullable String identity,
        Map<String, String> state,
        @Nullable Location delta,
        @Nullable FirthException failure) {
    record Before(@Nullable Entry entry, Map<String, String> state) {
        @Nullable
        String identity() {
            return entry == null ? null : entry.optional(Definition.TABLE_UUID);
        }
    }

    /** Makes one call, or none if {@code answer} is given. A failure is part of the sighting. */
    static Sighting of(LinkedCatalog linked, TableIdentifier name, Before before, @Nullable RemoteTable answer) {
        Link link = linked.link();
        boolean sound = before.identity() != null && !before.state.containsKey(States.ERROR);
        String identity = before.identity();
        try {
            RemoteTable table =
                    answer != null ? answer : link.remote().load(name, sound ? before.state.get(States.TAG) : null);
            if (table == null) {
                return gone(name, before);
            } else if (table instanceof RemoteTable.Delta delta) {
                identity = "delta:" + Location.parse(delta.location());
                return new Sighting(name, before, false, identity, Map.of(), link.delta(delta), null);
            } else if (!(table instanceof RemoteTable.Iceberg iceberg)
                    || (sound && Objects.equals(iceberg.metadataLocation(), before.state.get(States.METADATA)))) {
                return new Sighting(name, before, false, identity, before.state, null, null);
            }
            Link.Seen seen = link.see((RemoteTable.Iceberg) table);
            identity = Definition.uuidOf(seen.metadata());
            return new Sighting(
                    name, before, false, identity, link.requireInside(seen).state(), null, null);
        } catch (RuntimeException e) {
            return failed(name, before, identity, FirthException.of(e));
        }
    }

    static Sighting gone(TableIdentifier name, Before before) {
        return new Sighting(name, before, true, null, Map.of(), null, null);
    }

    /** The table keeps its last state, unless it is another one now. */
    static Sighting failed(TableIdentifier name, Before before, @Nullable String identity, FirthException failure) {
        Map<String, String> state =
                new TreeMap<>(Objects.equals(identity, before.identity()) ? before.state : Map.of());
        state.put(States.ERROR_CODE, failure.code().name());
        state.put(States.ERROR, failure.getMessage() + ". " + failure.hint());
        return new Sighting(name, before, false, identity, state, null, failure);
    }

    /** Whether the entry that had the name still stands for the same table. */
    boolean keepsEntry() {
        return before.entry != null
                && !isGone
                && (before.identity() == null || before.identity().equals(identity));
    }
}
