package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;

/** One view, for Iceberg's library to create and change. It serves one request. */
final class NativeView implements ViewOperations {
    private final Publisher publisher;
    private final Supplier<Pointer> reader;
    private Pointer pointer;
    private @Nullable ViewMetadata current;

    NativeView(Publisher publisher, Supplier<Pointer> reader) {
        this.publisher = publisher;
        this.reader = reader;
        this.pointer = reader.get();
        this.current = load();
    }

    @Override
    public @Nullable ViewMetadata current() {
        return current;
    }

    @Override
    public ViewMetadata refresh() {
        pointer = reader.get();
        current = load();
        if (current == null) {
            throw CatalogErrors.missing(Entry.Kind.VIEW, pointer.name());
        }
        return current;
    }

    @Override
    public void commit(@Nullable ViewMetadata base, ViewMetadata next) {
        if (!Objects.equals(base == null ? null : base.metadataFileLocation(), pointer.metadata())) {
            throw new CommitFailedException(
                    "Cannot commit to %s: the view has changed since it was loaded", pointer.name());
        }
        Publisher.Draft draft = publisher.draft(pointer, base, next);
        publisher.publish(List.of(draft));
        current = ViewMetadataParser.fromJson(draft.location(), Objects.requireNonNull(draft.content()));
    }

    private @Nullable ViewMetadata load() {
        return pointer.entry() == null ? null : publisher.view(pointer);
    }
}
