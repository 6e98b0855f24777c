package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table features under which Firth writes. Any other is refused by name. */
@SuppressWarnings("ImmutableEnumChecker")
public enum WriterFeature {
    APPEND_ONLY(2, false, "delta.appendOnly", "appendOnly"),
    INVARIANTS(2, false, "", "invariants"),
    CHECK_CONSTRAINTS(3, false, "", "checkConstraints"),
    CHANGE_DATA_FEED(4, false, "delta.enableChangeDataFeed", "changeDataFeed"),
    GENERATED_COLUMNS(4, false, "", "generatedColumns"),
    COLUMN_MAPPING(5, true, "", "columnMapping"),
    IDENTITY_COLUMNS(6, false, "", "identityColumns"),
    COLUMN_DEFAULTS(7, false, "", "allowColumnDefaults"),
    DELETION_VECTORS(7, true, "delta.enableDeletionVectors", "deletionVectors"),
    TIMESTAMP_NTZ(7, true, "", "timestampNtz"),
    TYPE_WIDENING(7, true, "delta.enableTypeWidening", "typeWidening", "typeWidening-preview"),
    VARIANT(7, true, "", "variantType", "variantType-preview"),
    VARIANT_SHREDDING(7, true, "", "variantShredding", "variantShredding-preview"),
    V2_CHECKPOINT(7, true, "", "v2Checkpoint"),
    VACUUM_PROTOCOL_CHECK(7, true, "", "vacuumProtocolCheck"),
    CHECKPOINT_PROTECTION(7, false, "", "checkpointProtection"),
    DOMAIN_METADATA(7, false, "", "domainMetadata"),
    CLUSTERING(7, false, "", "clustering"),
    ROW_TRACKING(7, false, "delta.enableRowTracking", "rowTracking"),
    IN_COMMIT_TIMESTAMP(7, false, "delta.enableInCommitTimestamps", "inCommitTimestamp"),
    MATERIALIZED_PARTITIONS(7, false, "", "materializePartitionColumns"),
    COLLATIONS(7, false, "", "collations", "collations-preview"),
    ADAPTIVE_METADATA(7, true, "", "adaptiveMetadata", "adaptiveMetadata-preview"),
    /** Firth's own: every commit must write a tree. */
    NATIVE_TREE(7, false, "", "firthNativeTree"),
    /** Firth's own: a leaf's vectors may be in a file beside it. */
    COLUMN_UPDATES(7, true, "", "firthColumnUpdates"),
    /** Only while no property turns it on. */
    ICEBERG_COMPAT(7, false, "", "icebergCompatV1", "icebergCompatV2", "icebergCompatV3");

    private final int writerVersion;
    private final boolean bindsReaders;
    private final String property;
    private final List<String> names;

    WriterFeature(int writerVersion, boolean bindsReaders, String property, String... names) {
        this.writerVersion = writerVersion;
        this.bindsReaders = bindsReaders;
        this.property = property;
        this.names = List.of(names);
    }

    /** The property that turns it on, or an empty text. */
    public String property() {
        return property;
    }

    List<String> names() {
        return names;
    }

    public boolean isIn(Protocol protocol) {
        return protocol.writerVersion() < Protocol.LISTING_WRITER
                ? writerVersion <= protocol.writerVersion() && (!bindsReaders || protocol.readerVersion() > 1)
                : !Collections.disjoint(names, protocol.writerFeatures());
    }

    /** Whether the protocol has it and its property is set. */
    public boolean isOn(Protocol protocol, TableDefinition definition) {
        return isIn(protocol) && definition.isOn(property);
    }

    /** Refuses a table whose rules a commit of Firth's could break. */
    public static void requireWritable(TableHead head) {
        Location table = head.table();
        Protocol protocol = head.protocol();
        if (protocol.writerVersion() > Protocol.LISTING_WRITER) {
            throw WriteErrors.unsupported(
                    table, "needs writer version " + protocol.writerVersion(), "Use a newer Firth");
        }
        for (String name : protocol.features()) {
            if (TableFeature.CATALOG_MANAGED.names().contains(name)) {
                throw WriteErrors.unsupported(
                        table,
                        "has the feature " + name + ", so only its catalog may commit to it",
                        "Write to it through that catalog");
            } else if (name.equals(Protocol.REVERSE_BRIDGE)) {
                throw WriteErrors.unsupported(
                        table,
                        "is a Delta log that firth sync keeps for another table, as its feature " + name + " says",
                        "Write to that table, and sync it again");
            } else if (Stream.of(values()).noneMatch(feature -> feature.names.contains(name))) {
                throw WriteErrors.unsupported(
                        table,
                        "has the writer feature " + name + ", which Firth does not support",
                        "Have the owner run ALTER TABLE ... DROP FEATURE, or write to another table");
            }
        }
        head.state().requireReadable();
        head.definition().properties().forEach((name, value) -> {
            boolean uniform = name.equalsIgnoreCase("delta.universalFormat.enabledFormats") && !value.isBlank();
            if (uniform || (name.matches("(?i)delta\\.enableIcebergCompatV\\d+") && value.equalsIgnoreCase("true"))) {
                throw WriteErrors.unsupported(
                        table,
                        "has UniForm on (" + name + "), whose other readers would not see Firth's rows",
                        "Unset that property and mirror the table with firth sync, or write to another table");
            }
        });
    }

    /**
     * The lowest protocol that allows a definition, and all that {@code present} allows.
     *
     * @param before the definition that this one extends. A property of it that had no effect still has none
     */
    public static Protocol lowest(
            @Nullable Protocol present, @Nullable TableDefinition before, TableDefinition definition) {
        Set<WriterFeature> missing = EnumSet.noneOf(WriterFeature.class);
        for (WriterFeature feature : values()) {
            if (feature.isNeededBy(definition)
                    && (before == null || !feature.isNeededBy(before))
                    && (present == null || !feature.isIn(present))) {
                missing.add(feature);
            }
        }
        if (present != null && missing.isEmpty()) {
            return present;
        }
        Protocol base = present == null ? new Protocol(1, 2, List.of(), List.of()) : present;
        int reader = base.readerVersion();
        int writer = base.writerVersion();
        for (WriterFeature feature : missing) {
            writer = Math.max(writer, feature.writerVersion);
            reader = Math.max(
                    reader, feature == COLUMN_MAPPING ? 2 : feature.bindsReaders ? Protocol.LISTING_READER : 1);
        }
        Set<String> readers = new LinkedHashSet<>(base.readerFeatures());
        Set<String> writers = new LinkedHashSet<>(base.writerFeatures());
        for (WriterFeature feature : values()) {
            boolean had = present != null && feature.isIn(present);
            if (missing.contains(feature) || (had && feature.writerVersion < Protocol.LISTING_WRITER)) {
                writers.add(feature.names.get(0));
                if (feature.bindsReaders) {
                    readers.add(feature.names.get(0));
                }
            }
        }
        return new Protocol(
                reader,
                writer,
                reader < Protocol.LISTING_READER ? List.of() : List.copyOf(readers),
                writer < Protocol.LISTING_WRITER ? List.of() : List.copyOf(writers));
    }

    private boolean isNeededBy(TableDefinition definition) {
        Stream<SchemaNode> nodes = definition.columns().stream().flatMap(SchemaNode::all);
        return switch (this) {
            case INVARIANTS -> definition.columns().stream().anyMatch(column -> !column.nullable());
            case CHECK_CONSTRAINTS ->
                definition.properties().keySet().stream()
                        .anyMatch(name -> name.matches("(?is)delta\\.constraints\\..*"));
            case COLUMN_MAPPING -> definition.mapsColumns();
            case TIMESTAMP_NTZ -> nodes.anyMatch(node -> node.type().equals("timestamp_ntz"));
            case VARIANT -> nodes.anyMatch(node -> node.type().equals("variant"));
            case V2_CHECKPOINT -> CheckpointWriter.wantsVersion2(definition);
            case DOMAIN_METADATA -> ROW_TRACKING.isNeededBy(definition);
            default -> !property.isEmpty() && definition.isOn(property);
        };
    }
}
