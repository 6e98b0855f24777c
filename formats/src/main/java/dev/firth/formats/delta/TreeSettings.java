package dev.firth.formats.delta;

import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.TreePolicy;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table keeps its metadata tree.
 *
 * @param columnUpdates whether new vectors may go to a narrow file beside their leaf, which only Firth reads
 */
public record TreeSettings(Mode mode, Dialect dialect, boolean columnUpdates) {
    public static final String MODE = "firth.tree.mode";
    public static final String DIALECT = "firth.tree.dialect";
    public static final String REVISION = "firth.tree.revision";
    /** How many data files the root may list. */
    public static final String ROOT_FILES = "firth.tree.rootFiles";
    /** How many a leaf gets at most. */
    public static final String LEAF_FILES = "firth.tree.leafFiles";
    /** How many file actions a commit may log. */
    public static final String LOGGED_FILES = "firth.tree.loggedFiles";

    private static final List<WriterFeature> REQUIRED = List.of(
            WriterFeature.COLUMN_MAPPING,
            WriterFeature.DELETION_VECTORS,
            WriterFeature.DOMAIN_METADATA,
            WriterFeature.ROW_TRACKING,
            WriterFeature.IN_COMMIT_TIMESTAMP);
    private static final List<WriterFeature> OWN =
            List.of(WriterFeature.ADAPTIVE_METADATA, WriterFeature.NATIVE_TREE, WriterFeature.COLUMN_UPDATES);

    /** Which commits write a tree. */
    public enum Mode {
        /** Those that are big, or that find much in the log. */
        LOG,
        /** All. */
        NATIVE;

        public static @Nullable Mode named(String title) {
            return Stream.of(values())
                    .filter(mode -> mode.toString().equals(title))
                    .findFirst()
                    .orElse(null);
        }

        /** As it is stored. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Those of a tree table. What a later Firth has stored is refused by name. */
    public static TreeSettings of(TableState state) {
        boolean preview = state.protocol().features().contains(featureOf(Dialect.DELTA_SPARK));
        String mode = state.setting(MODE, Mode.LOG.toString());
        String dialect = state.setting(DIALECT, (preview ? Dialect.DELTA_SPARK : Dialect.DELTA_RFC).toString());
        String revision = state.setting(REVISION, Integer.toString(Dialect.REVISION));
        Mode knownMode = Mode.named(mode);
        Dialect knownDialect = Dialect.named(dialect);
        if (knownMode == null || knownDialect == null || !revision.equals(Integer.toString(Dialect.REVISION))) {
            throw DeltaErrors.unsupported(
                    state.table(),
                    state.version(),
                    "has a metadata tree in the dialect " + dialect + ", revision " + revision + " and mode " + mode
                            + ", which this Firth does not know",
                    "Use a newer Firth");
        }
        return new TreeSettings(knownMode, knownDialect, WriterFeature.COLUMN_UPDATES.isIn(state.protocol()));
    }

    /** With the properties of a tree table. If it maps no columns yet, it gets the mode {@code id}, and so may have no file. */
    public TableDefinition define(TableDefinition definition) {
        TableDefinition defined = definition
                .with(MODE, mode.toString())
                .with(DIALECT, dialect.toString())
                .with(REVISION, Integer.toString(Dialect.REVISION))
                .with("delta.rowTrackingSuspended", null);
        for (WriterFeature feature : REQUIRED) {
            defined = feature.property().isEmpty() ? defined : defined.with(feature.property(), "true");
        }
        return (defined.mapsColumns() ? defined : defined.with(TableDefinition.MAPPING_MODE, "id"))
                .withRowTrackingColumns();
    }

    /** A protocol with exactly these settings' features, from one that allows what {@link #define} gave. */
    public Protocol raise(Location table, Protocol protocol) {
        if (WriterFeature.V2_CHECKPOINT.isIn(protocol)) {
            throw WriteErrors.unsupported(
                    table,
                    "has the feature v2Checkpoint, which a metadata tree excludes",
                    "Have the owner run ALTER TABLE ... DROP FEATURE v2Checkpoint, or leave delta.checkpointPolicy out");
        }
        Protocol classic = withoutTree(protocol);
        Set<String> readers = new LinkedHashSet<>(classic.readerFeatures());
        readers.add(featureOf(dialect));
        if (columnUpdates) {
            readers.addAll(WriterFeature.COLUMN_UPDATES.names());
        }
        Set<String> writers = new LinkedHashSet<>(classic.writerFeatures());
        writers.addAll(readers);
        if (mode == Mode.NATIVE) {
            writers.addAll(WriterFeature.NATIVE_TREE.names());
        }
        Protocol raised = new Protocol(
                Protocol.LISTING_READER, Protocol.LISTING_WRITER, List.copyOf(readers), List.copyOf(writers));
        return raised.features().equals(protocol.features()) ? protocol : raised;
    }

    /**
     * The transaction that gives a table these settings, whether or not it has a tree. Its commit lists every file in a
     * tree, and rewrites none. Columns that were not mapped are mapped by their present names.
     */
    public Transaction enable(ObjectStore store, TableHead head) {
        WriterFeature.requireWritable(head);
        return enable(store, head, head.protocol(), head.definition());
    }

    /** The same, in one commit with other changes to the protocol and the definition. */
    Transaction enable(ObjectStore store, TableHead head, Protocol allowed, TableDefinition wanted) {
        TableDefinition definition = wanted;
        if (wanted.toState(head.table(), head.version(), allowed).mapping() == TableState.Mapping.NONE) {
            definition = definition
                    .withColumns(
                            definition.columns().stream()
                                    .map(SchemaNode::unmapped)
                                    .toList(),
                            definition.partitionColumns())
                    .with(TableDefinition.MAPPING_MODE, "name")
                    .mapped(name -> name);
        }
        definition = define(definition);
        Protocol protocol = raise(head.table(), WriterFeature.lowest(allowed, null, definition));
        Transaction transaction = new Transaction(store, head.table(), head, protocol, definition);
        transaction.keepsRows();
        if (!transaction.isEmpty()) {
            transaction.writeTree(Transaction.Upkeep.FOLD);
        }
        return transaction;
    }

    /** The transaction that makes a tree table a classic one. Its commit first writes a classic checkpoint. */
    public static Transaction disable(ObjectStore store, TableHead head) {
        WriterFeature.requireWritable(head);
        TableDefinition definition = head.definition();
        for (String name : List.of(MODE, DIALECT, REVISION)) {
            definition = definition.with(name, null);
        }
        Transaction transaction = new Transaction(store, head.table(), head, withoutTree(head.protocol()), definition);
        transaction.keepsRows();
        return transaction;
    }

    TreePolicy policy(Location table, TableDefinition definition) {
        return new TreePolicy(
                dialect,
                table.resolve("metadata"),
                limit(definition, ROOT_FILES, TreePolicy.ROOT_FILES),
                limit(definition, LEAF_FILES, TreePolicy.LEAF_FILES),
                columnUpdates
                        ? Math.min(TreePolicy.UPDATE_VECTORS, 1 + limit(definition, ROOT_FILES, TreePolicy.ROOT_FILES))
                        : 0);
    }

    static int limit(TableDefinition definition, String property, int usual) {
        return (int) Math.min(Integer.MAX_VALUE - 1, definition.number(property, usual));
    }

    private static Protocol withoutTree(Protocol protocol) {
        return protocol.without(
                OWN.stream().flatMap(feature -> feature.names().stream()).toList());
    }

    private static String featureOf(Dialect dialect) {
        return WriterFeature.ADAPTIVE_METADATA.names().get(dialect == Dialect.DELTA_SPARK ? 1 : 0);
    }
}
