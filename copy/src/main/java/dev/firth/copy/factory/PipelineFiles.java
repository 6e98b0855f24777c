package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.factory.Export.Kind;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.Problems;
import dev.firth.copy.pipeline.YamlPipeline;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the pipeline in a file or a folder, whichever way it is written. */
public final class PipelineFiles {
    private PipelineFiles() {}

    /**
     * What is wrong within the pipeline is told when it is checked or run.
     *
     * @param name that of the pipeline, needed where a folder or a template has several
     */
    public static Pipeline load(Path path, @Nullable String name) {
        if (!Files.exists(path)) {
            throw Problems.refusal(
                    "There is no file or folder " + path, "Give a pipeline's file, or a factory's folder");
        }
        boolean folder = Files.isDirectory(path);
        if (!folder && !path.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return named(YamlPipeline.read(path), name);
        }
        Export export = Export.around(path);
        List<Definition> pipelines = export.all(Kind.PIPELINE).stream()
                .filter(one -> folder || one.whole().place().file().equals(path))
                .toList();
        List<Path> others = new ArrayList<>(folder && pipelines.isEmpty() ? yamlFiles(path) : List.of());
        export.unreadable().keySet().stream()
                .filter(file ->
                        folder && (pipelines.isEmpty() ? others.isEmpty() : isBeside(file, pipelines.get(0), export)))
                .forEach(others::add);
        Map<String, Supplier<Pipeline>> candidates = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        others.forEach(file -> candidates.put(Export.stem(file), () -> load(file, null)));
        for (Definition pipeline : pipelines) {
            if (candidates.put(pipeline.name(), () -> new Activities(export).pipeline(pipeline)) != null) {
                candidates.put(pipeline.name(), () -> {
                    throw Problems.refusal("There are two pipelines named " + pipeline.name(), "Give the file of one");
                });
            }
        }
        return choose(path, candidates, name);
    }

    private static Pipeline choose(Path path, Map<String, Supplier<Pipeline>> candidates, @Nullable String name) {
        if (candidates.isEmpty()) {
            throw Problems.refusal(
                    "There is no pipeline in " + path,
                    "Give a YAML file with steps, a Data Factory pipeline with properties.activities, or a factory's folder");
        } else if (name == null && candidates.size() == 1) {
            return candidates.values().iterator().next().get();
        }
        Supplier<Pipeline> chosen = name == null ? null : candidates.get(name);
        if (chosen == null) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    path + (name == null ? " has several pipelines" : " has no pipeline " + name),
                    "Give --pipeline with one of " + String.join(", ", candidates.keySet()));
        }
        return chosen.get();
    }

    private static Pipeline named(Pipeline pipeline, @Nullable String name) {
        return choose(pipeline.at().place().file(), new TreeMap<>(Map.of(pipeline.name(), () -> pipeline)), name);
    }

    /** Whether it lies in the folder of pipelines, and so is most likely one. */
    private static boolean isBeside(Path file, Definition pipeline, Export export) {
        Path folder = pipeline.whole().place().file().getParent();
        return Objects.equals(folder, file.getParent()) && !export.root.equals(folder);
    }

    private static List<Path> yamlFiles(Path folder) {
        return Export.list(folder).stream()
                .filter(file ->
                        String.valueOf(file.getFileName()).matches("(?i)(?!connections\\.|secrets\\.).*\\.ya?ml"))
                .toList();
    }
}
