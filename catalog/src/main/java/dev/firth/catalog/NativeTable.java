package dev.firth.catalog;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** One native table, for Iceberg's library to create. It serves one request. */
final class NativeTable implements TableOperations {
    private final Publisher publisher;
    private final Supplier<Pointer> reader;
    private Pointer pointer;
    private @Nullable TableMetadata current;

    NativeTable(Publisher publisher, Supplier<Pointer> reader) {
        this.publisher = publisher;
        this.reader = reader;
        this.pointer = reader.get();
        this.current = load();
    }

    @Override
    public @Nullable TableMetadata current() {
        return current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        pointer = reader.get();
        current = load();
        return current;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (!Objects.equals(base == null ? null : base.metadataFileLocation(), pointer.metadata())) {
            throw new CommitFailedException(
                    "Cannot commit to %s: the table has changed since it was loaded", pointer.name());
        }
        Publisher.Draft draft = publisher.draft(pointer, base, next);
        publisher.publish(List.of(draft));
        current = Publisher.published(draft);
    }

    @Override
    public FileIO io() {
        return publisher.io(pointer);
    }

    @Override
    public String metadataFileLocation(String fileName) {
        TableMetadata table = Objects.requireNonNull(current);
        return Publisher.folder(table.location(), table.properties()) + "/" + fileName;
    }

    @Override
    public LocationProvider locationProvider() {
        TableMetadata table = Objects.requireNonNull(current);
        // A table's properties could name a class to load, and the server writes no data.
        return LocationProviders.locationsFor(table.location(), Map.of());
    }

    private @Nullable TableMetadata load() {
        return pointer.entry() == null ? null : publisher.table(pointer);
    }
}
