package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.Task;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job does, apart from when. */
sealed interface Work {
    /** Whether a run that was cut off may start again, since nothing could be written twice. */
    boolean repeatable();

    Map<String, @Nullable Object> stored();

    static Work stored(JobKind kind, JsonFields fields) {
        return kind == JobKind.MAPPING
                ? Mapping.of(fields)
                : new Pipeline(
                        fields.text("definition"),
                        Parameters.stored(fields.object("parameters")),
                        fields.flag("repeatable", false));
    }

    record Mapping(String left, String right, Map<String, ?> options, boolean incremental) implements Work {
        static Mapping of(JsonFields fields) {
            return new Mapping(
                    fields.text("left"),
                    fields.text("right"),
                    fields.object("options").copy(),
                    fields.flag("incremental", false));
        }

        Task task(byte @Nullable [] state) {
            return new Task.Mapping(left, right, options, incremental, state);
        }

        @Override
        public boolean repeatable() {
            return true;
        }

        @Override
        public Map<String, @Nullable Object> stored() {
            return Json.object("left", left, "right", right, "options", options, "incremental", incremental);
        }
    }

    record Pipeline(String definition, Parameters parameters, boolean repeatable) implements Work {
        /** With its secrets revealed. {@code given} are a run's own parameters. */
        Task task(String name, Parameters given, JobDoor door) {
            return new Task.Pipeline(name, definition, given.over(parameters).revealed(door));
        }

        @Override
        public Map<String, @Nullable Object> stored() {
            return Json.object("definition", definition, "parameters", parameters.stored(), "repeatable", repeatable);
        }
    }
}
