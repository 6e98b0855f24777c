package dev.firth.formats.delta;

import dev.firth.formats.tree.Dialect;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Gives a Delta table a metadata tree, tends it and takes it away. No data file is written. Each call loads the table. */
public final class TreeUpkeep {
    private final ObjectStore store;
    private final Location table;
    private final boolean dryRun;

    /** What a user asks of a tree. A part that is absent stays as it is, or in a new tree gets its default. */
    public record Choice(
            TreeSettings.@Nullable Mode mode,
            @Nullable Dialect dialect,
            @Nullable Boolean columnUpdates) {
        public TreeSettings over(@Nullable TreeSettings present) {
            TreeSettings base =
                    present == null ? new TreeSettings(TreeSettings.Mode.LOG, Dialect.DELTA_RFC, false) : present;
            return new TreeSettings(
                    Objects.requireNonNullElse(mode, base.mode()),
                    Objects.requireNonNullElse(dialect, base.dialect()),
                    Objects.requireNonNullElse(columnUpdates, base.columnUpdates()));
        }
    }

    /**
     * The table after a call.
     *
     * @param settings absent if it has no tree
     * @param features all that it has
     * @param commit absent if there was nothing to do
     */
    public record Outcome(
            long version,
            @Nullable TreeSettings settings,
            Set<String> featuresBefore,
            Set<String> features,
            Transaction.@Nullable Report commit,
            List<String> warnings) {
        public Outcome withWarning(String warning) {
            List<String> all = new ArrayList<>(warnings);
            all.add(warning);
            return new Outcome(version, settings, featuresBefore, features, commit, all);
        }
    }

    /** A dry run does all but write and delete, and so meets the same refusals. */
    public TreeUpkeep(ObjectStore store, Location table, boolean dryRun) {
        this.store = dryRun ? Storage.dryRun(store) : store;
        this.table = table;
        this.dryRun = dryRun;
    }

    /** Gives the table a tree, or other settings. The zone is that of the timestamp partition values that name none. */
    public Outcome enable(Choice choice, @Nullable ZoneId zone) {
        TableHead head = writable();
        TreeSettings settings = choice.over(head.state().isTree() ? TreeSettings.of(head.state()) : null);
        Transaction transaction = convert(head, settings, head.protocol(), head.definition());
        transaction.setPartitionZone(zone);
        return commit(head, transaction, "ENABLE TREE", settings);
    }

    /**
     * Makes a table of its own out of a log that mirrors an Iceberg table. The columns keep Iceberg's field IDs, which
     * are those in the files.
     *
     * @param feature the writer feature that reserved the log
     * @param domains where its writer kept its progress
     */
    public Outcome adopt(Choice choice, Schema schema, int lastColumnId, String feature, List<String> domains) {
        TableHead head = load();
        TableDefinition definition = head.definition();
        definition = definition
                .withColumns(IcebergIds.withIds(definition.columns(), schema.asStruct()), definition.partitionColumns())
                .with(TableDefinition.MAX_COLUMN_ID, Integer.toString(lastColumnId));
        definition = definition.mapsColumns() ? definition : definition.with(TableDefinition.MAPPING_MODE, "name");
        definition = definition.mapped(name -> name);
        TreeSettings settings = choice.over(null);
        Transaction transaction = convert(
                head,
                settings,
                WriterFeature.lowest(head.protocol().without(List.of(feature)), null, definition),
                definition);
        domains.stream().filter(domain -> head.domain(domain) != null).forEach(transaction::removeDomain);
        transaction.requireNextVersion();
        return commit(head, transaction, "ENABLE TREE", settings);
    }

    public Outcome disable() {
        TableHead head = writable();
        Outcome outcome = commit(head, TreeSettings.disable(store, head), "DISABLE TREE", null);
        if (outcome.commit == null || dryRun) {
            return outcome;
        }
        try {
            // The checkpoint before the commit still has the feature, at which a reader may stop.
            CheckpointWriter.write(store, TableHead.at(store, table, outcome.version));
            return outcome;
        } catch (FirthException e) {
            return outcome.withWarning("The new version has no checkpoint of its own. " + e.getMessage());
        }
    }

    public Outcome compact() {
        TableHead head = writable();
        TreeVersion tree = head.tree();
        Transaction transaction = new Transaction(store, table, head, head.protocol(), head.definition());
        TreeSettings settings = head.state().isTree() ? TreeSettings.of(head.state()) : null;
        if (settings == null
                || tree == null
                || !tree.pendingPaths().isEmpty()
                || !tree.tree().isCompact(settings.policy(table, head.definition()))) {
            transaction.keepsRows();
            transaction.writeTree(Transaction.Upkeep.COMPACT);
        }
        return commit(head, transaction, "COMPACT TREE", settings);
    }

    /**
     * Deletes the old versions, and the manifests that only they reach.
     *
     * @param retention for how long a version stays readable after the next one; absent for the table's own
     * @param grace how long a reader or a writer may run
     * @param dataFiles whether the data that only expired versions list goes too
     */
    public TreeExpiry.Result expire(@Nullable Duration retention, Duration grace, boolean dataFiles, Instant now) {
        return new TreeExpiry(store, writable(), dryRun).run(retention, grace, dataFiles, now);
    }

    private TableHead load() {
        TableHead head = TableHead.latest(store, table);
        if (head == null) {
            throw DeltaErrors.notATable(table);
        }
        return head;
    }

    private TableHead writable() {
        TableHead head = load();
        WriterFeature.requireWritable(head);
        return head;
    }

    /** The tree takes the place of every kind of checkpoint, so no later version needs {@code v2Checkpoint}. */
    private Transaction convert(TableHead head, TreeSettings settings, Protocol protocol, TableDefinition definition) {
        return settings.enable(
                store,
                head,
                protocol.without(WriterFeature.V2_CHECKPOINT.names()),
                definition.with("delta.checkpointPolicy", null));
    }

    private Outcome commit(TableHead head, Transaction transaction, String operation, @Nullable TreeSettings settings) {
        Set<String> before = new HashSet<>(head.protocol().features());
        if (head.protocol().writerVersion() < Protocol.LISTING_WRITER) {
            // An older protocol has some features without naming them.
            Stream.of(WriterFeature.values())
                    .filter(feature -> feature.isIn(head.protocol()))
                    .forEach(feature -> before.addAll(feature.names()));
        }
        if (transaction.isEmpty()) {
            return new Outcome(head.version(), settings, before, before, null, List.of());
        }
        long version = transaction.commit(operation, Map.of(), Map.of());
        return new Outcome(
                version, settings, before, transaction.protocol().features(), transaction.report(), List.of());
    }
}
