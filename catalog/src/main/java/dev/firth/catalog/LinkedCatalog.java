package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.links.Remote;
import dev.firth.links.RemoteTable;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** A linked database as the store now defines it. Its entries are only an index of the other catalog's names. */
record LinkedCatalog(Catalog catalog, Entry database, Link link, LinkedNames names) {
    static LinkedCatalog open(Catalog catalog, Entry database) {
        Definition used = catalog.store()
                .read(entries -> new Definition(
                        database,
                        entries.withId(database.optional(Entry.VOLUME)),
                        null,
                        entries.withId(database.required(LinkRules.CATALOG))));
        return new LinkedCatalog(catalog, database, catalog.origins().link(used), new LinkedNames(database));
    }

    Store store() {
        return catalog.store();
    }

    Remote client() {
        return link.remote().client();
    }

    /** With no regard to grants. */
    Tree tree() {
        return new Tree(database, Principal.ADMIN);
    }

    /** What the store knows of a name here. */
    Sighting.Before before(Entries entries, TableIdentifier local) throws SQLException {
        Entry entry = tree().occupant(entries, local);
        return new Sighting.Before(
                entry, entry == null ? Map.of() : entries.states().of(entry.id()));
    }

    /**
     * Brings one name up to date, ahead of the next discovery.
     *
     * @param answer what the catalog has just said of it, or null to ask
     * @param forgets whether to remove a name that is gone. One that stays keeps its grants if it was only renamed
     */
    Sighting adopt(TableIdentifier local, @Nullable RemoteTable answer, boolean forgets) {
        Sighting sighting =
                Sighting.of(this, names.remote(local), store().read(entries -> before(entries, local)), answer);
        FirthException failure = sighting.failure();
        // Some catalogs answer "forbidden" for any name that they lack, which must not make it a table here.
        boolean isUnknown = failure != null && (RemoteCatalog.isOutage(failure) || sighting.identity() == null);
        if ((sighting.isGone() && !forgets) || isUnknown) {
            return sighting;
        }
        List<Sighting> sightings = new ArrayList<>(List.of(sighting));
        String identity = sighting.identity();
        if (identity != null && !sighting.keepsEntry()) {
            // It may be known under an earlier name.
            for (Entry twin : store().<List<Entry>>read(entries -> entries.using(Adoption.key(database, identity)))) {
                Sighting.Before before = store().read(entries ->
                        new Sighting.Before(twin, entries.states().of(twin.id())));
                sightings.add(Sighting.of(this, Definition.remoteName(twin), before, null));
            }
        }
        new Adoption(this).apply(sightings);
        return sighting;
    }
}
