package dev.firth.formats.delta;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the data, vector and change files that only expiring versions list. It deletes nothing. */
final class ExpiredData {
    private final DeltaLog log;
    private final LogListing listing;
    private final Location table;

    ExpiredData(DeltaLog log, LogListing listing) {
        this.log = log;
        this.listing = listing;
        this.table = log.table();
    }

    /** What the commits up to the floor removed, less all that a version from there on lists. */
    Set<Location> between(long first, long floor) {
        Set<Location> gone = new LinkedHashSet<>();
        for (long version = first; version <= floor; version++) {
            try {
                CommitFiles commit = CommitFiles.read(log, listing, version);
                if (commit != null) {
                    Stream.concat(commit.removed().stream(), commit.changeFiles().stream())
                            .flatMap(this::locations)
                            .forEach(gone::add);
                }
            } catch (FirthException e) {
                // Its changes could only be told from a version that has expired, so its files stay.
                if (!e.code().isRefusal()) {
                    throw e;
                }
            }
        }
        gone.removeIf(file -> file.isWithin(table.resolve("_delta_log")));
        // A file may be listed again under another spelling.
        Set<Location> unlisted = gone.stream().map(Location::real).collect(Collectors.toSet());
        Consumer<AddFile> spare = file -> locations(file).map(Location::real).forEach(unlisted::remove);
        if (!gone.isEmpty()) {
            log.snapshot(listing, floor).forEachFile(false, spare);
            LogListing fresh = log.listFrom(0);
            for (long version = floor + 1; version <= fresh.latest(); version++) {
                CommitFiles commit = CommitFiles.read(log, fresh, version);
                if (commit == null) {
                    throw DeltaErrors.commitMissing(table, version);
                }
                commit.added().forEach(spare);
                commit.changeFiles().forEach(spare);
            }
        }
        gone.removeIf(file -> !unlisted.contains(file.real()));
        return gone;
    }

    private Stream<Location> locations(AddFile file) {
        VectorDescriptor vector = file.vector();
        return vector == null || vector.isInline()
                ? Stream.of(file.location())
                : Stream.of(file.location(), vector.toTree(table).location());
    }
}
