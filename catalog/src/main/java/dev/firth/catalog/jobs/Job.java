package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job as the store has it. */
record Job(JobEntries.Saved saved, JobSpec spec) {
    static Job of(JobEntries.Saved saved) {
        return new Job(saved, JobSpec.stored(JobKind.of(saved.type()), saved.spec()));
    }

    static @Nullable Job find(JobEntries entries, String id) throws SQLException {
        JobEntries.Saved saved = entries.withId(id);
        return saved == null ? null : of(saved);
    }

    /** For an id that the same write has read. */
    static Job withId(JobEntries entries, String id) throws SQLException {
        return Objects.requireNonNull(find(entries, id));
    }

    /** The user whose rights a job has, as they are now. */
    static Principal owner(JobEntries entries, String id) throws SQLException {
        Principal owner = entries.user(id);
        if (owner == null) {
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    "The job's owner is disabled",
                    "Have an administrator enable that user, or give the job another owner");
        }
        return owner;
    }

    String id() {
        return saved.id();
    }

    String name() {
        return saved.name();
    }

    JobKind kind() {
        return JobKind.of(saved.type());
    }

    /** As a statement names it. */
    @Override
    public String toString() {
        return saved.type() + " " + Name.of(name());
    }
}
