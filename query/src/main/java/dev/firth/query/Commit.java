package dev.firth.query;

import dev.firth.overlay.Plan;
import dev.firth.overlay.Scan;
import dev.firth.rows.iceberg.NewFiles;
import dev.firth.rows.iceberg.Overwrites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;

/**
 * One statement's change to a table, in the parent. It may land on top of other commits only if each scan that the
 * statement made of the table would still get the same files and deletes, so that running it again would do the same.
 */
public final class Commit {
    /** How many files a plan holds at once. */
    static final int PAGE = 10_000;

    private final Scope.Table table;
    private final TableMetadata start;
    private final Destination destination;
    private final List<Scan> scans = new ArrayList<>();
    private final List<DataFile> added = new ArrayList<>();
    private final NewFiles written;

    /** {@code table} is the state that the statement reads, and the very object that its scope gives for that name. */
    public Commit(Scope.Table table, Destination destination) {
        this.table = table;
        this.start = table.state();
        this.destination = destination;
        this.written = new NewFiles(table.files(), start);
        if (!NewFiles.canWrite(start)) {
            throw QueryErrors.unwritable();
        }
    }

    /** Removes all rows. */
    public void truncate() {
        discardingOnFailure(() -> {
            publish(List.of(), true);
            return true;
        });
    }

    Scope.Table table() {
        return table;
    }

    /** Notes what the statement read. */
    @SuppressWarnings("ReferenceEquality")
    void scanned(Scope.Table of, Scan scan) {
        if (of == table && Objects.equals(scan.snapshot(), start.currentSnapshot())) {
            scans.add(scan);
        }
    }

    /** The child has no say in where a file goes. */
    void upload(Path file, List<?> description) {
        added.add(FileMessages.written(description, file).entry(start.spec(), written.upload(file)));
    }

    /** Commits the uploaded files in place of these, or of all. A statement that changed no row commits nothing. */
    void publish(List<?> removed, boolean all) {
        if (added.isEmpty() && removed.isEmpty() && !all) {
            return;
        }
        Table target = written.table(
                start, this::refresh, (base, next) -> written.publishing(() -> destination.commit(base, next)));
        if (removed.isEmpty() && !all) {
            AppendFiles append = target.newAppend();
            added.forEach(append::appendFile);
            append.commit();
            return;
        }
        OverwriteFiles overwrite = target.newOverwrite();
        added.forEach(overwrite::addFile);
        Set<Object> wanted = new HashSet<>(removed);
        if (all) {
            overwrite.overwriteByRowFilter(Expressions.alwaysTrue());
        } else {
            scans.forEach(scan -> eachFile(start, scan, task -> {
                if (wanted.remove(task.file().location())) {
                    overwrite.deleteFile(task.file());
                }
            }));
        }
        if (!wanted.isEmpty()) {
            throw new IllegalStateException("A replaced file was never planned");
        } else if (!all && !added.isEmpty()) {
            Overwrites.markRowLevel(overwrite);
        }
        overwrite.commit();
    }

    /** Deletes what was written if the work fails, unless the table may list it. */
    <T> T discardingOnFailure(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            written.discard();
            if (e instanceof CommitStateUnknownException) {
                throw QueryErrors.unknownOutcome();
            }
            throw e instanceof CommitFailedException ? QueryErrors.conflict() : e;
        }
    }

    /** For Iceberg's library, which writes the manifests and tries again when another commit comes first. */
    private TableMetadata refresh() {
        TableMetadata now = destination.load();
        if (!written.mayHaveLanded()) {
            requireSameReads(now);
            // Iceberg would take a manifest or a list that is cut short for the whole, and commit the loss.
            table.overlay().absorb(table.files(), now);
        }
        return now;
    }

    private void requireSameReads(TableMetadata now) {
        boolean same = Objects.equals(now.uuid(), start.uuid())
                && now.location().equals(start.location())
                && now.formatVersion() == start.formatVersion()
                && now.currentSchemaId() == start.currentSchemaId();
        if (!same
                || (!Objects.equals(now.currentSnapshot(), start.currentSnapshot())
                        && scans.stream().anyMatch(scan -> !reads(start, scan).equals(reads(now, scan))))) {
            throw QueryErrors.conflict();
        }
    }

    private Set<List<?>> reads(TableMetadata state, Scan scan) {
        Set<List<?>> files = new HashSet<>();
        eachFile(
                state,
                scan,
                task -> files.add(List.of(
                        task.file().location(),
                        task.deletes().stream()
                                .map(delete -> delete.location() + "@" + delete.contentOffset())
                                .collect(Collectors.toSet()))));
        return files;
    }

    private void eachFile(TableMetadata state, Scan scan, Consumer<FileScanTask> each) {
        Scan current = new Scan(state.currentSnapshot(), scan.schema(), scan.filter(), true, Set.of(), true);
        for (long from = Plan.START; from != Plan.END; ) {
            Plan page = table.overlay().plan(table.files(), state, current, from, PAGE);
            page.tasks().forEach(each);
            from = page.next();
        }
    }
}
