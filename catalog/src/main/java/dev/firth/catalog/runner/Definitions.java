package dev.firth.catalog.runner;

import dev.firth.catalog.CatalogNames;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.SavedComparison;
import dev.firth.copy.pipeline.YamlPipeline;
import dev.firth.rows.address.TableNames;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.Map;

/** Reads a task's definition, in the parent to check it and in the child to run it. */
final class Definitions {
    private static final int LONGEST_PIPELINE = 1 << 20;

    private Definitions() {}

    /** What every reading shares: names are the catalog's, and paths are for administrators. */
    static RunOptions options(Task task, ObjectStore files, TableNames names, boolean administrator) {
        return new RunOptions(files)
                .catalog(names, task instanceof Task.Mapping ? CatalogNames::mayBeName : CatalogNames::mayNameSink)
                .parameters(task instanceof Task.Pipeline pipeline ? pipeline.parameters() : Map.of())
                .guardingPaths(() -> {
                    if (!administrator) {
                        throw noPaths();
                    }
                });
    }

    static SavedComparison read(Task.Mapping mapping, RunOptions options) {
        SavedComparison read = SavedComparison.read(mapping.left(), mapping.right(), mapping.options(), options);
        if (mapping.incremental() && has(mapping, "state")) {
            throw new FirthException(
                    ErrorCode.USAGE, "An incremental mapping keeps its state in the store", "Remove the option state");
        } else if (!mapping.incremental() && has(mapping, "watermark") && !has(mapping, "state")) {
            throw new FirthException(
                    ErrorCode.USAGE, "A watermark needs a state to live in", "Make the mapping incremental");
        }
        return read;
    }

    static Pipeline read(Task.Pipeline pipeline) {
        if (pipeline.definition().length() > LONGEST_PIPELINE) {
            throw new FirthException(ErrorCode.LIMIT_EXCEEDED, "The definition is longer than 1 MiB", "Split it");
        }
        return YamlPipeline.parse(pipeline.name(), pipeline.definition());
    }

    static FirthException noPaths() {
        return new FirthException(
                ErrorCode.NOT_GRANTED,
                "Only an administrator's job may name a path or a URI",
                "Name a table of the catalog, or a connection on which you have USAGE");
    }

    private static boolean has(Task.Mapping mapping, String option) {
        return mapping.options().entrySet().stream()
                .anyMatch(given -> given.getKey().equalsIgnoreCase(option) && given.getValue() != null);
    }
}
