package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.Struct;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes a Delta table on local disk as Delta Spark would, and keeps a model of each version.
 *
 * <p>A method that returns a {@link Version} makes exactly one commit, even if it changes nothing; {@link #vacuum}
 * makes two. Table features join the protocol in the commit that first needs them. Commits are dated a second apart,
 * from an hour ago. Column paths are dotted, and pass through collections as {@code element}, {@code key} and {@code
 * value}. New rows may leave out nullable columns, and give any leaf as text or as a narrower number.
 *
 * <p>One thread may write while others read the files.
 */
public final class DeltaTable {
    private final Path root;
    private final WriteOptions options = new WriteOptions();
    private final DataWriter data;
    private final DeltaLog log;
    private final List<Version> versions = new ArrayList<>();
    private final Map<Long, Long> commitTimes = new HashMap<>();
    private final Map<Long, Long> fileTimes = new HashMap<>();
    private long clock = System.currentTimeMillis() / 1000 * 1000 - 3_600_000;
    private boolean widenedBeyondIceberg;

    private DeltaTable(Path root) {
        this.root = root.toAbsolutePath().normalize();
        this.data = new DataWriter(this.root, options);
        this.log = new DeltaLog(this.root);
    }

    /** Commits version 0, with no rows, for columns such as {@code id long not null, tags array<string>}. */
    public static DeltaTable create(Path root, String columns, String... partitionColumns) {
        return builder(root, columns).partitionBy(partitionColumns).create();
    }

    public static Builder builder(Path root, String columns) {
        return new Builder(root, Struct.parse(columns));
    }

    /** Describes version 0. */
    public static final class Builder {
        private final Path root;
        private final Struct schema;
        private final Map<String, String> properties = new LinkedHashMap<>();
        private List<String> partitionColumns = List.of();

        private Builder(Path root, Struct schema) {
            this.root = root;
            this.schema = schema;
        }

        public Builder partitionBy(String... columns) {
            partitionColumns = List.of(columns);
            return this;
        }

        /** Takes {@code none}, {@code name} or {@code id}. */
        public Builder columnMapping(String mode) {
            return property(Metadata.MAPPING, mode);
        }

        public Builder rowTracking() {
            return property(Metadata.ROW_TRACKING, "true");
        }

        public Builder inCommitTimestamps() {
            return property(Metadata.COMMIT_TIMESTAMPS, "true");
        }

        public Builder v2Checkpoints() {
            return property("delta.checkpointPolicy", "v2");
        }

        public Builder property(String name, String value) {
            properties.put(name, value);
            return this;
        }

        /** Commits version 0, with these rows if any. */
        public DeltaTable create(Row... rows) {
            DeltaTable table = new DeltaTable(root);
            Metadata metadata =
                    new Metadata(UUID.randomUUID().toString(), schema, partitionColumns, Map.of(), table.clock);
            Version.State empty = new Version.State(new Protocol(Set.of()), metadata, Map.of(), Map.of(), -1);
            Transaction transaction = new Transaction(empty, 0, table.tick(), true);
            properties.forEach(transaction::setProperty);
            table.data.writeNew(transaction, List.of(rows));
            table.commit(rows.length == 0 ? "CREATE TABLE" : "CREATE TABLE AS SELECT", transaction);
            return table;
        }
    }

    public Path root() {
        return root;
    }

    /** The live settings: a change applies to all later writes. */
    public WriteOptions options() {
        return options;
    }

    public Version latest() {
        return versions.get(versions.size() - 1);
    }

    public Version version(long number) {
        return versions.get(Math.toIntExact(number));
    }

    public List<Version> versions() {
        return List.copyOf(versions);
    }

    /** The versions whose log and files have survived log cleanup and VACUUM, oldest first. */
    public List<Version> readableVersions() {
        return versions.stream().filter(this::isReadable).toList();
    }

    public boolean isReadable(Version version) {
        return version.number() >= log.earliestVersion()
                && storedFiles(version).stream().allMatch(Files::exists);
    }

    /** The time Delta travels by: the in-commit timestamp, or else the file's time, forced to rise. */
    public Instant timeOf(long version) {
        long time = Long.MIN_VALUE;
        for (long number = Math.min(version, log.earliestVersion()); number <= version; number++) {
            Long inCommit = commitTimes.get(number);
            time = inCommit != null ? inCommit : Math.max(time + 1, requireNonNull(fileTimes.get(number)));
        }
        return Instant.ofEpochMilli(time);
    }

    /**
     * False promises that Iceberg readers can share every file written so far. True follows millisecond timestamps,
     * a widening that Iceberg lacks, a list or map of anything but structs in a column-mapped file, or {@link
     * #appendAs}.
     */
    public boolean mayNeedMend() {
        return widenedBeyondIceberg || data.wroteUnshareable();
    }

    public Path commitFile(long version) {
        return log.commitFile(version);
    }

    public Version append(Row... rows) {
        return append(List.of(rows));
    }

    public Version append(List<Row> rows) {
        return change("WRITE", true, transaction -> data.writeNew(transaction, rows));
    }

    public Version overwrite(List<Row> rows) {
        return change("WRITE", true, transaction -> {
            transaction.files().forEach(transaction::remove);
            data.writeNew(transaction, rows);
        });
    }

    /** Replaces columns, partitioning and rows. A mapped column that keeps its name and type keeps its ID. */
    public Version overwriteSchema(String columns, List<String> partitionColumns, List<Row> rows) {
        List<Field> fields = Struct.parse(columns).fields().stream()
                .map(this::keepingIdentity)
                .toList();
        return change("WRITE", true, transaction -> {
            transaction.metadata = transaction.metadata.withSchema(new Struct(fields), partitionColumns);
            transaction.files().forEach(transaction::remove);
            data.writeNew(transaction, rows);
        });
    }

    private Field keepingIdentity(Field field) {
        return latest().schema().fields().stream()
                .filter(old -> old.name().equals(field.name())
                        && old.type().toString().equals(field.type().toString()))
                .map(old -> new Field(
                        old.name(), old.type(), field.nullable(), old.id(), old.physicalName(), old.changes()))
                .findFirst()
                .orElse(field);
    }

    /** Deletes by rewriting each file that has a matching row. */
    public Version delete(Predicate<Row> condition) {
        return change("DELETE", true, transaction -> new RowChanges(transaction, data).rewrite(condition, null));
    }

    /** Deletes with deletion vectors. A file that loses its last row is removed. */
    public Version deleteByVector(Predicate<Row> condition) {
        return change(
                "DELETE",
                true,
                transaction -> new RowChanges(transaction, data).mask(root, options.vectors, condition, null));
    }

    /** Updates by rewriting each file that has a matching row. */
    public Version update(Predicate<Row> condition, UnaryOperator<Row> update) {
        return change("UPDATE", true, transaction -> new RowChanges(transaction, data).rewrite(condition, update));
    }

    /** Hides the old rows with deletion vectors, and writes the new ones to new files. */
    public Version updateByVector(Predicate<Row> condition, UnaryOperator<Row> update) {
        return change(
                "UPDATE",
                true,
                transaction -> new RowChanges(transaction, data).mask(root, options.vectors, condition, update));
    }

    /** Rewrites each partition as one file, with {@code dataChange=false}. */
    public Version compact() {
        return change("OPTIMIZE", false, transaction -> new RowChanges(transaction, data).compact());
    }

    /** Adds every live file again, with no remove, and with tight stats of its live rows in the present style. */
    public Version recomputeStats() {
        return change("COMPUTE STATS", false, transaction -> new RowChanges(transaction, data).measure(options.stats));
    }

    /**
     * Brings back a readable version's files, vectors, schema and properties. The protocol, row tracking and
     * in-commit timestamps stay as they are.
     */
    public Version restore(long number) {
        if (!isReadable(version(number))) {
            throw new IllegalArgumentException("Version " + number + " is cleaned or vacuumed");
        }
        Version.State target = version(number).state;
        Map<String, AddFile> current = latest().state.files();
        return change("RESTORE", true, transaction -> {
            transaction.metadata = target.metadata();
            latest().properties().forEach((name, value) -> {
                if (name.matches("(?i)delta\\..*(rowTracking|inCommitTimestamp).*")) {
                    transaction.metadata = transaction.metadata.withProperty(name, value);
                }
            });
            current.values().stream()
                    .filter(file -> !isLive(file, target.files()))
                    .forEach(transaction::remove);
            target.files().values().stream()
                    .filter(file -> !isLive(file, current))
                    .forEach(transaction::add);
        });
    }

    private static boolean isLive(AddFile file, Map<String, AddFile> files) {
        AddFile other = files.get(file.path());
        return other != null && other.key().equals(file.key());
    }

    /** Adds a nullable column or field at the end of its struct. */
    public Version addColumn(String path, String type) {
        Field field = new Field(Schemas.lastName(path), DeltaType.parse(type), true);
        if (Schemas.paths(latest().schema()).containsKey(path)) {
            throw new IllegalArgumentException(path + " exists already");
        }
        return alter(
                "ADD COLUMNS",
                Schemas.editStruct(latest().schema(), Schemas.parent(path), fields -> fields.add(field)));
    }

    /** Needs column mapping. */
    public Version dropColumn(String path) {
        requireMapping();
        Field field = Schemas.fieldAt(latest().schema(), path);
        return alter(
                "DROP COLUMNS",
                Schemas.editStruct(latest().schema(), Schemas.parent(path), fields -> fields.remove(field)));
    }

    /** Needs column mapping. */
    public Version renameColumn(String path, String newName) {
        requireMapping();
        Struct schema = Schemas.editField(
                latest().schema(),
                path,
                field -> new Field(
                        newName, field.type(), field.nullable(), field.id(), field.physicalName(), field.changes()));
        List<String> partitionColumns = latest().partitionColumns().stream()
                .map(name -> name.equals(path) ? newName : name)
                .toList();
        return change(
                "RENAME COLUMN",
                true,
                transaction -> transaction.metadata = transaction.metadata.withSchema(schema, partitionColumns));
    }

    /** Moves a column or field to a position, counted from 0, within its struct. */
    public Version moveColumn(String path, int position) {
        Field field = Schemas.fieldAt(latest().schema(), path);
        return alter("CHANGE COLUMN", Schemas.editStruct(latest().schema(), Schemas.parent(path), fields -> {
            fields.remove(field);
            fields.add(position, field);
        }));
    }

    /** Before forbidding nulls, the caller sees to it that there are none. */
    public Version setNullable(String path, boolean nullable) {
        return alter(
                "CHANGE COLUMN",
                Schemas.editField(
                        latest().schema(),
                        path,
                        field -> new Field(
                                field.name(),
                                field.type(),
                                nullable,
                                field.id(),
                                field.physicalName(),
                                field.changes())));
    }

    /** Widens a leaf and leaves the files as they are. The caller picks a change that Delta allows. */
    public Version widen(String path, String type) {
        DeltaType wide = DeltaType.parse(type);
        widenedBeyondIceberg |= !Schemas.promotable(Schemas.typeAt(latest().schema(), path), wide);
        Struct schema = Schemas.widen(latest().schema(), path, wide);
        return change("CHANGE COLUMN", true, transaction -> {
            transaction.setProperty("delta.enableTypeWidening", "true");
            transaction.metadata = transaction.metadata.withSchema(schema, latest().partitionColumns());
        });
    }

    /** Turns on mode {@code name}. Present columns keep their names as physical names. */
    public Version enableColumnMapping() {
        return setProperty(Metadata.MAPPING, "name");
    }

    /** Also adds each live file again, to give it row IDs. */
    public Version enableRowTracking() {
        return setProperty(Metadata.ROW_TRACKING, "true");
    }

    public Version enableInCommitTimestamps() {
        return setProperty(Metadata.COMMIT_TIMESTAMPS, "true");
    }

    public Version setProperty(String name, String value) {
        return change("SET TBLPROPERTIES", false, transaction -> transaction.setProperty(name, value));
    }

    /** Checkpoints the latest version. The v2 layouts need {@link Builder#v2Checkpoints} or its property. */
    public void checkpoint(Checkpoint layout) {
        log.checkpoint(latest().number(), latest().state, layout, options.parsedCheckpointStats, clock);
    }

    /** Deletes the log below the newest checkpoint. */
    public void cleanLog() {
        log.clean();
    }

    /** Deletes the data and vector files that only older versions need, and returns the VACUUM END commit. */
    public Version vacuum() {
        return vacuum(latest().number());
    }

    /** Spares the files of {@code oldestKept} and of every later version. */
    public Version vacuum(long oldestKept) {
        Set<Path> doomed = new HashSet<>();
        for (Version version : versions) {
            if (version.number() < oldestKept) {
                doomed.addAll(storedFiles(version));
            } else {
                doomed.removeAll(storedFiles(version));
            }
        }
        commit("VACUUM START", begin(true));
        doomed.forEach(Disk::delete);
        return commit("VACUUM END", begin(true));
    }

    /** Commits these lines exactly as given. The model, and so any later checkpoint, takes no notice of them. */
    public Version commitRaw(String... lines) {
        long number = versions.size();
        log.commit(number, List.of(lines), tick());
        fileTimes.put(number, clock);
        versions.add(new Version(root, number, "RAW", Operation.NONE, latest().state));
        return latest();
    }

    /**
     * Appends files with a schema and footer of the caller's choice; see {@link ParquetFiles#write}. The schema uses
     * physical names. The model and the stats take the rows as given.
     */
    public Version appendAs(String parquetSchema, Map<String, String> footer, List<Row> rows) {
        return change(
                "WRITE",
                true,
                transaction ->
                        data.writeAs(transaction, MessageTypeParser.parseMessageType(parquetSchema), footer, rows));
    }

    /** Sets a commit file's modification time. {@link #timeOf} follows it. */
    public void setFileTime(long version, Instant time) {
        Disk.touch(log.commitFile(version), time.toEpochMilli());
        fileTimes.put(version, time.toEpochMilli());
    }

    private void requireMapping() {
        if (!latest().state.metadata().mapped()) {
            throw new IllegalStateException("Dropping and renaming need column mapping");
        }
    }

    private Set<Path> storedFiles(Version version) {
        return version.state.files().values().stream()
                .flatMap(file -> file.storedFiles().stream())
                .map(root::resolve)
                .collect(Collectors.toSet());
    }

    private Version alter(String command, Struct schema) {
        return change(
                command,
                true,
                transaction ->
                        transaction.metadata = transaction.metadata.withSchema(schema, latest().partitionColumns()));
    }

    private Version change(String command, boolean dataChange, Consumer<Transaction> work) {
        Transaction transaction = begin(dataChange);
        work.accept(transaction);
        return commit(command, transaction);
    }

    private Transaction begin(boolean dataChange) {
        return new Transaction(latest().state, versions.size(), tick(), dataChange);
    }

    private long tick() {
        clock = Math.max(clock + 1, Math.min(clock + 1000, System.currentTimeMillis()));
        return clock;
    }

    private Version commit(String command, Transaction transaction) {
        Version.State state = transaction.result();
        long fileTime = transaction.time;
        if (state.metadata().enabled(Metadata.COMMIT_TIMESTAMPS)) {
            commitTimes.put(transaction.version, transaction.time);
            // The two times differ, so that a test can tell which one a reader took.
            fileTime += 500;
        }
        log.commit(transaction.version, transaction.lines(command, state), fileTime);
        fileTimes.put(transaction.version, fileTime);
        if (options.checksums) {
            log.checksum(transaction.version, state, transaction.time);
        }
        versions.add(new Version(root, transaction.version, command, transaction.operation(), state));
        return latest();
    }
}
