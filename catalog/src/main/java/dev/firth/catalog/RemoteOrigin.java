package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Fingerprint;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.links.RemoteTable;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** An Iceberg table that another catalog owns. Each refresh is one call. */
final class RemoteOrigin implements Origin {
    /** Vended credentials are renewed this long before they end, or after this long if they tell no end. */
    private static final Duration MARGIN = Duration.ofMinutes(10);

    private final Link link;
    private final Entry entry;
    private final Store store;
    private volatile @Nullable Known known;

    private record Known(LoadedTable table, @Nullable String tag, Instant renewal) {}

    RemoteOrigin(Link link, Entry entry, Store store) {
        this.link = link;
        this.entry = entry;
        this.store = store;
    }

    static FirthException gone(Entry link) {
        return new FirthException(
                ErrorCode.NO_SUCH_OBJECT,
                "The other catalog has no table " + Definition.remoteName(link),
                "Check the name there, in its exact case, or drop the link");
    }

    static FirthException replaced(Entry link) {
        return new FirthException(
                ErrorCode.TABLE_REPLACED,
                "The other catalog's " + Definition.remoteName(link) + " is another table than the one that was linked",
                "If that one is meant, link it with CREATE OR REPLACE ICEBERG TABLE");
    }

    /** Only the catalog can tell. */
    @Override
    public @Nullable LoadedTable ifCurrent() {
        return null;
    }

    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        Known last = usable();
        RemoteTable answer = link.remote().load(Definition.remoteName(entry), last == null ? null : last.tag);
        if (last != null
                && (answer instanceof RemoteTable.Unchanged
                        || (answer instanceof RemoteTable.Iceberg same
                                && last.table.location().equals(same.metadataLocation())))) {
            return new State(last.table, false);
        }
        Link.Seen seen = link.requireInside(see(answer));
        LoadedTable table = remember(seen);
        Map<String, String> state = seen.state();
        Map<String, String> before = stored();
        if (!before.equals(state)) {
            store.write(entries ->
                    entries.withId(entry.id()) != null && entries.states().put(entry.id(), state));
        }
        return new State(table, !table.location().equals(before.get(States.METADATA)));
    }

    @Override
    public @Nullable LoadedTable published() {
        String location = stored().get(States.METADATA);
        Known last = usable();
        if (location == null || (last != null && last.table.location().equals(location))) {
            return location == null || last == null ? null : last.table;
        }
        Reach reach = last == null ? freshReach() : last.table.reach();
        return link.cache().remote(version(location), location, null, reach, () -> fetch(reach, location));
    }

    private Link.Seen see(@Nullable RemoteTable answer) {
        if (!(answer instanceof RemoteTable.Iceberg table)) {
            throw answer == null ? gone(entry) : replaced(entry);
        }
        Link.Seen seen = link.see(table);
        String uuid = entry.optional(Definition.TABLE_UUID);
        // A linked database's entry has none until its table has been read once.
        if (uuid == null ? entry.is(Definition.IS_DISCOVERED) : !uuid.equals(Definition.uuidOf(seen.metadata()))) {
            throw replaced(entry);
        }
        return seen;
    }

    private LoadedTable remember(Link.Seen seen) {
        String location = seen.metadata().metadataFileLocation();
        Reach reach = seen.reach();
        byte[] json = TableMetadataParser.toJson(seen.metadata()).getBytes(UTF_8);
        LoadedTable table = link.cache().remote(version(location), location, json, reach, () -> fetch(reach, location));
        Instant renewal = seen.expires() == null
                ? Instant.now().plus(MARGIN)
                : seen.expires().minus(MARGIN);
        known = new Known(table, seen.tag(), link.vends() ? renewal : Instant.MAX);
        return table;
    }

    /** For a text that has left the cache. */
    private byte[] fetch(Reach reach, String location) {
        try {
            return TableRoot.json(reach.files().read(Location.parse(location)));
        } catch (FirthException unreadable) {
            if (link.remote().load(Definition.remoteName(entry), null) instanceof RemoteTable.Iceberg table
                    && location.equals(table.metadataLocation())
                    && table.metadata() != null) {
                return table.metadata();
            }
            throw unreadable;
        }
    }

    /** While the catalog is down, credentials that are near their end are the best there are. */
    private Reach freshReach() {
        try {
            return link.vends()
                    ? remember(see(link.remote().load(Definition.remoteName(entry), null)))
                            .reach()
                    : link.reach();
        } catch (FirthException e) {
            Known last = known;
            if (!RemoteCatalog.isOutage(e)) {
                throw e;
            }
            return last == null ? link.reach() : last.table.reach();
        }
    }

    private @Nullable Known usable() {
        Known last = known;
        return last != null && last.renewal.isAfter(Instant.now()) ? last : null;
    }

    private Map<String, String> stored() {
        return store.read(entries -> entries.states().of(entry.id()));
    }

    private String version(String location) {
        return Fingerprint.of(entry.id() + location);
    }
}
