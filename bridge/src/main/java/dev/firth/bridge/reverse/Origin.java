package dev.firth.bridge.reverse;

import dev.firth.formats.delta.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table that a log follows, as it was when it was loaded. */
interface Origin {
    /**
     * One state to commit.
     *
     * @param time by which Delta should travel to it
     */
    record Step(Point point, long time, Writer writer) {}

    /** Puts the difference from any state that the log may be in into a draft. */
    interface Writer {
        Description write(Draft draft);
    }

    /**
     * What a version says besides its files.
     *
     * @param definition with any ID
     * @param readerFeatures those that it needs, apart from column mapping and vectors
     * @param domains configurations by name
     */
    record Description(
            TableDefinition definition,
            Set<String> readerFeatures,
            Set<String> writerFeatures,
            Map<String, String> domains) {}

    String id();

    int formatVersion();

    /** The steps after a point, or with none the last step alone. Refuses a point past the last step. */
    List<Step> stepsAfter(@Nullable Point synced);
}
