package dev.firth.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A store in front of others. A lease looks through it, so that one set of keys can span buckets and mounts. */
interface Forwarding extends ObjectStore {
    /** The store that serves a location, or the refusal that any call for it would get. */
    ObjectStore storeOf(Location location);

    @Override
    default @Nullable Secret sharedSignature(Location folder) {
        return storeOf(folder).sharedSignature(folder);
    }

    @Override
    default ObjectStore lender(Location folder, boolean write) {
        return storeOf(folder);
    }

    @Override
    default List<Lease> lease(List<Location> folders, boolean write) {
        return leaseFromEach(folders, folder -> write, (store, own) -> store.lease(own, write));
    }

    @Override
    default List<Lease> lease(List<Location> folders, List<Location> writable) {
        Predicate<Location> isWritten = folder -> writable.stream().anyMatch(inner -> inner.isWithin(folder));
        return leaseFromEach(folders, isWritten, (store, own) -> store.lease(own, writable));
    }

    private List<Lease> leaseFromEach(
            List<Location> folders,
            Predicate<Location> isWritten,
            BiFunction<ObjectStore, List<Location>, List<Lease>> ask) {
        record Share(ObjectStore store, List<Location> folders) {}
        Map<Object, Share> shares = new LinkedHashMap<>();
        for (Location folder : folders) {
            boolean write = isWritten.test(folder);
            ObjectStore store = this;
            for (ObjectStore next = lender(folder, write); !next.equals(store); next = next.lender(folder, write)) {
                store = next;
            }
            Object issuer = store instanceof RemoteStore remote ? remote.issuer() : store;
            shares.putIfAbsent(issuer, new Share(store, new ArrayList<>()));
            Objects.requireNonNull(shares.get(issuer)).folders.add(folder);
        }
        return shares.values().stream()
                .flatMap(share -> ask.apply(share.store, share.folders).stream())
                .sorted(Comparator.comparingInt(lease -> -lease.prefixes().size()))
                .toList();
    }
}
