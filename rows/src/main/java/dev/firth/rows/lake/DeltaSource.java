package dev.firth.rows.lake;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.CommitRange;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Range;
import dev.firth.rows.lake.DeltaFiles.Live;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A Delta table at one version. */
public final class DeltaSource implements Changing, Source.Pruning {
    /** Counting rows reads the log again, with its statistics. */
    private static final int MOST_FILES_COUNTED = 20_000;

    private final ObjectStore store;
    private final DeltaLog log;
    private final LogListing listing;
    private final DeltaSnapshot snapshot;
    private final TableState state;
    private final @Nullable ZoneId zone;
    private final DeltaFiles reader;
    private final List<TableField> fields;
    private final Set<String> warnings = new ConcurrentSkipListSet<>();
    private @Nullable List<Live> files;

    /** Loads the log, up to the pin or the latest version. */
    public DeltaSource(ObjectStore store, Location table, ReadOptions options) {
        this.store = store;
        this.log = new DeltaLog(store, table);
        this.listing = log.listLatest();
        this.snapshot = log.snapshot(listing, options.at() == null ? listing.latest() : version(options.at()));
        this.state = snapshot.state();
        this.zone = options.partitionZone();
        state.requireReadable();
        this.reader = new DeltaFiles(store, state, zone, warnings::add);
        this.fields = reader.fields();
    }

    @Override
    public String format() {
        return "delta";
    }

    @Override
    public Pin pin() {
        return new Pin("version", Long.toString(state.version()));
    }

    @Override
    public List<Column> columns() {
        return TableField.columns(fields);
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        List<TableField> selected = TableField.select(fields, wanted);
        String reading = TableField.fingerprint(selected) + " " + state.mapping() + " " + zone;
        List<Part> parts = new ArrayList<>();
        for (Live file : files()) {
            parts.add(new FilePart(store, file, selected, () -> reading + " " + file.describe()));
        }
        return parts;
    }

    @Override
    public List<Part> candidates(List<Column> wanted, Condition filter) {
        List<TableField> selected = TableField.select(fields, wanted);
        Map<String, TableField> byName = new HashMap<>();
        fields.forEach(field -> byName.put(field.name(), field));
        List<Live> kept = list(true, (file, live) -> {
            DeltaStatistics statistics = new DeltaStatistics(file.stats());
            return Range.mayPass(filter, column -> {
                TableField field = Objects.requireNonNull(byName.get(column.name()));
                Vector.Constant constant = live.constant(field);
                return constant == null ? statistics.range(field) : Range.exactly(constant.value());
            });
        });
        return kept.stream()
                .<Part>map(file -> new FilePart(store, file, selected, () -> null))
                .toList();
    }

    @Override
    public synchronized String position() {
        return new TablePosition(
                        state.tableId(),
                        pin().value(),
                        Objects.requireNonNullElse(log.fingerprint(listing, state.version()), ""),
                        state.maxColumnId(),
                        TablePosition.identities(fields, DeltaChanges.NAMING))
                .toJson(format());
    }

    @Override
    public Long version() {
        return state.version();
    }

    @Override
    public synchronized @Nullable Instant time() {
        return listing.hasCommit(state.version())
                ? Instant.ofEpochMilli(log.time(listing, state, log.leadingInfo(listing, state.version())))
                : null;
    }

    @Override
    public boolean keepsEveryChange() {
        return true;
    }

    @Override
    public synchronized List<Change> changes(String since, List<Column> wanted, boolean each) {
        return new DeltaChanges(
                        store,
                        log,
                        state,
                        TableField.select(fields, wanted),
                        (file, read) -> new FilePart(
                                store, reader.new Live(file, file.partitionValues(), true), read, () -> null))
                .since(TablePosition.parse(log.table(), format(), since), each);
    }

    @Override
    public synchronized long storedRows() {
        if (files().size() > MOST_FILES_COUNTED) {
            return -1;
        }
        long[] sum = {0};
        snapshot.forEachFile(true, file -> {
            long rows = new DeltaStatistics(file.stats()).rows();
            sum[0] = rows < 0 || sum[0] < 0 ? -1 : sum[0] + rows;
        });
        return sum[0];
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public String definition() {
        return TableField.fingerprint(fields) + " " + state.mapping() + " " + state.partitionColumns() + " " + zone;
    }

    @Override
    public synchronized String mark() {
        return state.version() + " " + log.fingerprint(listing, state.version());
    }

    @Override
    public synchronized boolean isUnchangedSince(String mark) {
        String[] words = mark.split(" ", 2);
        long marked = words[0].matches("\\d{1,18}") && words.length == 2 ? Long.parseLong(words[0]) : Long.MAX_VALUE;
        if (marked > state.version()) {
            return false;
        }
        LogListing since = log.listFrom(marked);
        // The fingerprint tells a table that was dropped and made again, and is absent once the log is cleaned.
        if (!words[1].equals(log.fingerprint(since, marked))) {
            return false;
        } else if (marked == state.version()) {
            return true;
        }
        for (long version = marked + 1; version <= state.version(); version++) {
            // A compacted log may stand in for it, and does not tell whether it changed data.
            if (!since.hasCommit(version)) {
                return false;
            }
        }
        try {
            CommitRange commits = log.commits(since, marked + 1, state.version());
            return !commits.changesData() && commits.isReadable(log.table());
        } catch (FirthException e) {
            // The earlier trees, by which some commits tell their changes, may have expired.
            if (e.code() == ErrorCode.CORRUPT_LOG) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public DeltaPoint delta() {
        return new DeltaPoint(log.table(), state.version());
    }

    private synchronized List<Live> files() {
        if (files == null) {
            files = list(false, (file, live) -> true);
        }
        return files;
    }

    private synchronized List<Live> list(boolean withStats, BiPredicate<AddFile, Live> wanted) {
        List<Live> found = new ArrayList<>();
        long[] count = {0};
        Map<Map<String, @Nullable String>, Map<String, @Nullable String>> partitions = new HashMap<>();
        snapshot.forEachFile(withStats, file -> {
            Live live = reader.new Live(file, partitions.computeIfAbsent(file.partitionValues(), same -> same), false);
            count[0]++;
            if (wanted.test(file, live)) {
                found.add(live);
            }
        });
        log.requireFileCount(listing, state.version(), count[0]);
        return found;
    }

    private static long version(String pin) {
        if (!pin.matches("\\d{1,18}")) {
            throw LakeErrors.badPin(pin, "Delta version, such as 12");
        }
        return Long.parseLong(pin);
    }
}
