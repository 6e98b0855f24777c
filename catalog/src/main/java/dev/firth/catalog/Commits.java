package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** Commits to native tables: to one, or to several as one transaction. */
final class Commits {
    /** A lost race is tried again here, since the winner may have left the requirements true. */
    static final int ATTEMPTS = 10;

    private final Publisher publisher;

    Commits(Publisher publisher) {
        this.publisher = publisher;
    }

    private record Step(@Nullable TableMetadata before, TableMetadata after, Publisher.Draft draft) {}

    /** See {@link Database#commit}. */
    List<TableMetadata> apply(List<Database.Change> changes) {
        if (changes.stream().map(Database.Change::table).distinct().count() < changes.size()) {
            throw new IllegalArgumentException("Invalid transaction: it has two changes of one table");
        }
        for (int attempt = 1; ; attempt++) {
            List<Step> steps = changes.stream().map(this::prepare).toList();
            try {
                // A table that does not change is among them too, so that its requirements hold at the commit.
                if (steps.stream().anyMatch(step -> step.draft.content() != null)) {
                    publisher.publish(steps.stream().map(Step::draft).toList());
                }
            } catch (CommitFailedException lost) {
                if (attempt == ATTEMPTS) {
                    throw lost;
                }
                continue;
            }
            steps.forEach(step -> publisher.dropOldMetadata(step.draft.pointer(), step.before, step.after));
            return steps.stream().map(Step::after).toList();
        }
    }

    private Step prepare(Database.Change change) {
        Pointer pointer = publisher.pointer(change.table(), Entry.Kind.TABLE);
        String location = pointer.metadata();
        boolean creates = change.creates();
        if (location == null && !creates) {
            throw CatalogErrors.missing(Entry.Kind.TABLE, change.table());
        } else if (creates
                && !change.requirements().stream()
                        .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
            throw new IllegalArgumentException("Invalid create requirements: a new table can meet no other");
        }
        TableMetadata before = location == null ? null : publisher.table(pointer);
        change.requirements().forEach(requirement -> requirement.validate(before));
        TableMetadata after = updated(before, change.updates());
        if (before != null && after.changes().isEmpty()) {
            return new Step(before, before, Publisher.Draft.unchanged(pointer));
        }
        Publisher.Draft draft = publisher.draft(pointer, before, after);
        return new Step(before, Publisher.published(draft), draft);
    }

    /** It reads nothing, so whatever else goes wrong is the fault of the updates. */
    static TableMetadata updated(@Nullable TableMetadata before, List<MetadataUpdate> updates) {
        try {
            TableMetadata.Builder builder = before == null ? empty(updates) : TableMetadata.buildFrom(before);
            updates.forEach(update -> update.applyTo(builder));
            return Objects.requireNonNull(builder.build(), "they describe no table");
        } catch (RetryableValidationException stale) {
            throw new CommitFailedException(stale, "Validation failed, please retry: %s", stale.getMessage());
        } catch (IllegalArgumentException | ValidationException | CommitFailedException known) {
            throw known;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("Invalid updates: " + e.getMessage(), e);
        }
    }

    private static TableMetadata.Builder empty(List<MetadataUpdate> updates) {
        for (MetadataUpdate update : updates) {
            if (update instanceof MetadataUpdate.UpgradeFormatVersion version) {
                return TableMetadata.buildFromEmpty(version.formatVersion());
            }
        }
        return TableMetadata.buildFromEmpty();
    }
}
