package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a table asks of its readers and writers. */
public record Protocol(int readerVersion, int writerVersion, List<String> readerFeatures, List<String> writerFeatures) {
    /** The writer feature that keeps other writers from a log which follows another table. */
    public static final String REVERSE_BRIDGE = "firthReverseBridge";

    /** The versions from which a protocol names its features. */
    public static final int LISTING_READER = 3;

    public static final int LISTING_WRITER = 7;

    private static final int NEWEST_READER = 3;

    public Protocol {
        readerFeatures = List.copyOf(readerFeatures);
        writerFeatures = List.copyOf(writerFeatures);
    }

    static Protocol parse(Fields action) {
        return new Protocol(
                (int) Math.min(action.number("minReaderVersion"), Integer.MAX_VALUE),
                (int) action.number("minWriterVersion", 0),
                action.texts("readerFeatures"),
                action.texts("writerFeatures"));
    }

    /** Reader and writer features together. Reader version 2 means column mapping without naming it. */
    public Set<String> features() {
        Set<String> features = new LinkedHashSet<>(readerFeatures);
        features.addAll(writerFeatures);
        if (readerVersion == 2) {
            features.add("columnMapping");
        }
        return features;
    }

    public boolean supports(TableFeature feature) {
        Set<String> features = features();
        for (String name : feature.names()) {
            if (features.contains(name)) {
                return true;
            }
        }
        return false;
    }

    /** Why Firth cannot read a table under this protocol, or null if it can. */
    public @Nullable FirthException refusal(Location table, long version) {
        if (readerVersion > NEWEST_READER) {
            return DeltaErrors.unsupported(
                    table,
                    version,
                    "needs reader version " + readerVersion + ", and Firth reads up to " + NEWEST_READER,
                    "Use a newer Firth, or pin a version before the upgrade, as with --at");
        }
        for (String name : features()) {
            TableFeature feature = TableFeature.named(name);
            TableFeature.Refusal refusal = feature == null ? null : feature.refusal();
            if (refusal != null) {
                return DeltaErrors.unsupported(
                        table, version, "uses the feature " + name + ": " + refusal.reason(), refusal.wayOut());
            } else if (feature == null && readerFeatures.contains(name)) {
                return DeltaErrors.unsupported(
                        table,
                        version,
                        "needs the reader feature " + name + ", which Firth does not support",
                        "Have the owner run ALTER TABLE ... DROP FEATURE, or pin a version before it, as with --at");
            }
        }
        return null;
    }

    Protocol without(List<String> features) {
        return new Protocol(
                readerVersion,
                writerVersion,
                readerFeatures.stream().filter(name -> !features.contains(name)).toList(),
                writerFeatures.stream().filter(name -> !features.contains(name)).toList());
    }

    Map<String, @Nullable Object> toAction() {
        return Json.object(
                "minReaderVersion", readerVersion,
                "minWriterVersion", writerVersion,
                "readerFeatures", readerFeatures,
                "writerFeatures", writerFeatures);
    }
}
