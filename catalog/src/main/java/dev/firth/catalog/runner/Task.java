package dev.firth.catalog.runner;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one run of a job does. */
public sealed interface Task {
    /**
     * A comparison.
     *
     * @param options the long flags of {@code firth compare} without their dashes, with values as JSON has them
     * @param incremental whether it reads only what is new since the run that left its state
     * @param state from the last outcome that had one
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Mapping(String left, String right, Map<String, ?> options, boolean incremental, byte @Nullable [] state)
            implements Task {}

    /**
     * A pipeline in Firth's YAML.
     *
     * @param parameters as text, in which an array or an object is JSON
     */
    record Pipeline(String name, String definition, Map<String, String> parameters) implements Task {
        /** A parameter may be a secret. */
        @Override
        public String toString() {
            return name;
        }
    }
}
