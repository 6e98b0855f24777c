package dev.firth.formats.delta;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table features that matter to a reader. Any other reader feature is refused by name, and any other writer feature
 * is safe to ignore.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum TableFeature {
    COLUMN_MAPPING("columnMapping"),
    DELETION_VECTORS("deletionVectors"),
    TIMESTAMP_NTZ("timestampNtz"),
    TYPE_WIDENING("typeWidening", "typeWidening-preview"),
    VARIANT("variantType", "variantType-preview"),
    VARIANT_SHREDDING("variantShredding", "variantShredding-preview"),
    V2_CHECKPOINT("v2Checkpoint"),
    VACUUM_PROTOCOL_CHECK("vacuumProtocolCheck"),
    ROW_TRACKING("rowTracking"),
    IN_COMMIT_TIMESTAMP("inCommitTimestamp", "inCommitTimestamp-preview"),
    ADAPTIVE_METADATA("adaptiveMetadata", "adaptiveMetadata-preview"),
    COLUMN_UPDATES("firthColumnUpdates"),
    CATALOG_MANAGED(
            new Refusal(
                    "a catalog owns its newest commits, and Firth does not read catalog-managed tables yet",
                    "Have the owner make it a table that its file system manages, or mirror a clone of it"),
            "catalogManaged",
            "catalogOwned-preview",
            "coordinatedCommits-preview",
            "managedCommit-preview"),
    REDIRECT(
            new Refusal("the table has moved", "Sync the location that its delta.redirectReaderWriter-preview names"),
            "redirectReaderWriter-preview");

    /** Why a feature cannot be read, and what to do about it. */
    public record Refusal(String reason, String wayOut) {}

    private final @Nullable Refusal refusal;
    private final List<String> names;

    TableFeature(String... names) {
        this.refusal = null;
        this.names = List.of(names);
    }

    TableFeature(Refusal refusal, String... names) {
        this.refusal = refusal;
        this.names = List.of(names);
    }

    public static @Nullable TableFeature named(String name) {
        for (TableFeature feature : values()) {
            if (feature.names().contains(name)) {
                return feature;
            }
        }
        return null;
    }

    /** Its names in a protocol. */
    public List<String> names() {
        return names;
    }

    public @Nullable Refusal refusal() {
        return refusal;
    }
}
