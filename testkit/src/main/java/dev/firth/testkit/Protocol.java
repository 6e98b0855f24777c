package dev.firth.testkit;

import dev.firth.testkit.DeltaType.Primitive;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The table features in use. They are only ever added. */
record Protocol(Set<String> features) {
    private static final Set<String> READER_FEATURES =
            Set.of("columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "v2Checkpoint", "variantType");

    Protocol {
        features = Collections.unmodifiableSet(new TreeSet<>(features));
    }

    Protocol with(String feature) {
        Set<String> more = new TreeSet<>(features);
        more.add(feature);
        return new Protocol(more);
    }

    /** Adds what the metadata's types and properties call for. */
    Protocol supporting(Metadata metadata) {
        return withIf(metadata.mapped(), "columnMapping")
                .withIf(Schemas.holds(metadata.schema(), Primitive.TIMESTAMP_NTZ), "timestampNtz")
                .withIf(Schemas.holds(metadata.schema(), Primitive.VARIANT), "variantType")
                .withIf(metadata.enabled("delta.enableDeletionVectors"), "deletionVectors")
                .withIf(metadata.enabled("delta.enableTypeWidening"), "typeWidening")
                .withIf(metadata.enabled(Metadata.ROW_TRACKING), "rowTracking")
                .withIf(metadata.enabled(Metadata.ROW_TRACKING), "domainMetadata")
                .withIf(metadata.enabled(Metadata.CHANGE_FEED), "changeDataFeed")
                .withIf(metadata.enabled(Metadata.COMMIT_TIMESTAMPS), "inCommitTimestamp")
                .withIf("v2".equals(metadata.properties().get("delta.checkpointPolicy")), "v2Checkpoint");
    }

    private Protocol withIf(boolean needed, String feature) {
        return needed ? with(feature) : this;
    }

    /** Uses the versions from before feature lists where they suffice. */
    Map<String, Object> action() {
        if (features.isEmpty()) {
            return Json.object("minReaderVersion", 1, "minWriterVersion", 2);
        } else if (features.equals(Set.of("columnMapping"))) {
            return Json.object("minReaderVersion", 2, "minWriterVersion", 5);
        }
        List<String> reader =
                features.stream().filter(READER_FEATURES::contains).toList();
        int readerVersion = reader.isEmpty() ? 1 : reader.equals(List.of("columnMapping")) ? 2 : 3;
        return Json.object(
                "minReaderVersion",
                readerVersion,
                "minWriterVersion",
                7,
                "readerFeatures",
                readerVersion == 3 ? reader : null,
                "writerFeatures",
                with("appendOnly").with("invariants").features().stream().toList());
    }
}
