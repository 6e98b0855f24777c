package dev.firth.rows.lake;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.CommitFiles;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.rows.Changing.Change;
import dev.firth.rows.Changing.Kind;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.SievedPart;
import dev.firth.rows.filter.Filters;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what changed in a Delta table between two versions, in the columns of the later one. */
final class DeltaChanges {
    /** The column of a feed's files that has no ID and no physical name, whatever the table's mapping. */
    static final TableField CHANGE_TYPE = TableField.named(new Column("_change_type", ColumnType.STRING));

    static final TablePosition.Naming NAMING = field -> field.storedNames().get(0);

    private final ObjectStore store;
    private final DeltaLog log;
    private final TableState state;
    private final BiFunction<AddFile, List<TableField>, Part> reader;
    private final List<TableField> wanted;

    DeltaChanges(
            ObjectStore store,
            DeltaLog log,
            TableState state,
            List<TableField> wanted,
            BiFunction<AddFile, List<TableField>, Part> reader) {
        this.store = store;
        this.log = log;
        this.state = state;
        this.wanted = wanted;
        this.reader = reader;
    }

    List<Change> since(TablePosition position, boolean each) {
        long from = Long.parseLong(position.pin());
        LogListing listing = log.listFrom(from);
        List<CommitFiles> commits = commits(position, listing, from);
        position.requireSameValues(
                log.table(),
                wanted,
                NAMING,
                commits.stream()
                        .anyMatch(commit ->
                                commit.redefines() && commit.info().operation().equals("RESTORE")));
        DeltaSteps steps =
                new DeltaSteps(commits, isPlain(commits) ? null : base(listing, from, commits), state.isTree());
        AddFile gone = null;
        for (List<DeltaSteps.Step> way : each ? List.of(steps.each()) : steps.net()) {
            gone = way.stream()
                    .flatMap(DeltaSteps.Step::files)
                    .filter(file -> steps.isPast(file) && store.stat(file.location()) == null)
                    .findFirst()
                    .orElse(null);
            if (gone == null) {
                List<Change> changes = new ArrayList<>();
                boolean redefined = commits.stream().anyMatch(CommitFiles::redefines);
                way.forEach(step -> add(changes, step, redefined));
                return changes;
            }
        }
        throw ChangeErrors.unavailable(
                log.table(),
                "they need " + Objects.requireNonNull(gone).location() + ", which no longer exists, as after VACUUM");
    }

    private List<CommitFiles> commits(TablePosition position, LogListing listing, long from) {
        String check = log.fingerprint(listing, from);
        boolean same = (check == null || position.check().isEmpty())
                ? position.table().equals(state.tableId())
                : position.check().equals(check);
        if (!same) {
            throw ChangeErrors.otherTable(log.table());
        } else if (from > state.version()) {
            throw ChangeErrors.unavailable(
                    log.table(), "that run read version " + from + ", and this one reads " + state.version());
        }
        List<CommitFiles> commits = new ArrayList<>();
        for (long version = from + 1; version <= state.version(); version++) {
            CommitFiles commit = CommitFiles.read(log, listing, version);
            if (commit == null) {
                throw ChangeErrors.unavailable(log.table(), "version " + version + " has been cleaned from its log");
            }
            commits.add(commit);
        }
        return commits;
    }

    /** Whether the commits alone tell all, so that the list of the table's files need not be read. */
    private boolean isPlain(List<CommitFiles> commits) {
        boolean partitioned =
                !state.partitionColumns().isEmpty() || commits.stream().anyMatch(CommitFiles::redefines);
        return commits.stream()
                .allMatch(commit -> commit.isOrdinary()
                        && commit.removed().stream()
                                .noneMatch(file ->
                                        partitioned && file.partitionValues().isEmpty()));
    }

    private Map<Location, AddFile> base(LogListing listing, long version, List<CommitFiles> commits) {
        Set<Location> named = new HashSet<>();
        for (CommitFiles commit : commits) {
            commit.added().forEach(file -> named.add(file.location()));
            commit.removed().forEach(file -> named.add(file.location()));
        }
        Map<Location, AddFile> base = new HashMap<>();
        try {
            log.snapshot(listing, version).forEachFile(false, file -> {
                if (named.contains(file.location())) {
                    base.put(file.location(), file);
                }
            });
        } catch (FirthException e) {
            throw ChangeErrors.explain(log.table(), e);
        }
        return base;
    }

    private void add(List<Change> changes, DeltaSteps.Step step, boolean redefined) {
        Instant time = Instant.ofEpochMilli(step.last().time());
        BiConsumer<Kind, Part> found = (kind, rows) -> {
            Part fitting = redefined ? NarrowedTypes.checked(rows, wanted, log.table()) : rows;
            changes.add(new Change(kind, step.last().version(), time, new PastRows(fitting, log.table())));
        };
        for (AddFile file : step.feed()) {
            for (Kind kind : Kind.values()) {
                found.accept(kind, ofKind(file, kind));
            }
        }
        for (DeltaSteps.Move move : step.moves()) {
            lost(move.before(), move.after(), rows -> found.accept(Kind.DELETE, rows));
            lost(move.after(), move.before(), rows -> found.accept(Kind.INSERT, rows));
        }
    }

    /** Passes the rows that one form of a file has and the other lacks, if there can be any. */
    private void lost(@Nullable AddFile one, @Nullable AddFile other, Consumer<Part> consumer) {
        if (one != null && other == null) {
            consumer.accept(reader.apply(one, wanted));
        } else if (one != null && other != null && other.deletes() != null) {
            consumer.accept(new LostRows(
                    reader.apply(one, wanted), reader.apply(one, List.of()), reader.apply(other, List.of())));
        }
    }

    private Part ofKind(AddFile file, Kind kind) {
        List<TableField> all = new ArrayList<>(wanted);
        all.add(CHANGE_TYPE);
        SievedPart.Sieve sieve =
                (batch, row) -> kind(file, batch.get(row, batch.vectors().size() - 1)) == kind;
        return Filters.probed(
                new SievedPart(reader.apply(file, all), wanted.size(), () -> sieve, () -> null),
                new SievedPart(reader.apply(file, List.of(CHANGE_TYPE)), 0, () -> sieve, () -> null));
    }

    private static Kind kind(AddFile file, @Nullable Object type) {
        return switch (String.valueOf(type)) {
            case "insert" -> Kind.INSERT;
            case "delete" -> Kind.DELETE;
            case "update_preimage" -> Kind.UPDATE_PREIMAGE;
            case "update_postimage" -> Kind.UPDATE_POSTIMAGE;
            default -> throw ChangeErrors.unknownChange(file.location(), type);
        };
    }
}
