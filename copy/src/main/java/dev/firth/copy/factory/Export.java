package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Problems;
import dev.firth.copy.pipeline.Props;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The definitions of one factory, by kind and name. A file that cannot be read matters only once it is needed. */
final class Export {
    private static final Pattern FOLDER =
            Pattern.compile("(?i)(pipeline|dataset|linked[-_]?service|dataflow)s?|factory");

    final Path root;
    private final List<Definition> definitions = new ArrayList<>();
    private final Map<Path, FirthException> unreadable = new TreeMap<>();

    enum Kind {
        PIPELINE("pipeline"),
        DATASET("dataset"),
        LINKED_SERVICE("linked service"),
        DATA_FLOW("data flow"),
        FACTORY("factory");

        final String words;

        Kind(String words) {
            this.words = words;
        }

        static @Nullable Kind of(Node whole) {
            Node body = body(whole);
            if (body.get("activities").items() != null) {
                return PIPELINE;
            } else if (body.get("type").text().matches("(?i).*(DataFlow|Flowlet)")) {
                return DATA_FLOW;
            } else if (!body.get("linkedServiceName").isNull()) {
                return DATASET;
            } else if (!body.get("globalParameters").isNull()
                    || whole.get("location").scalar() != null) {
                return FACTORY;
            }
            return body.get("typeProperties").isNull() ? null : LINKED_SERVICE;
        }
    }

    record Definition(Kind kind, String name, Node whole) {
        Node body() {
            return Export.body(whole);
        }
    }

    private Export(Path root) {
        this.root = root;
    }

    /** The export that is this folder, or that this file lies in. */
    static Export around(Path path) {
        Export export = new Export(root(path));
        if (!Files.isDirectory(path)) {
            JsonDocument document = JsonDocument.read(path);
            if (ArmTemplate.is(document.root())) {
                export.definitions.addAll(ArmTemplate.definitions(document));
                return export;
            }
            export.add(document);
        }
        List<JsonDocument> templates = new ArrayList<>();
        for (Path file : files(export.root)) {
            try {
                if (!file.toAbsolutePath()
                        .normalize()
                        .equals(path.toAbsolutePath().normalize())) {
                    JsonDocument document = JsonDocument.read(file);
                    export.add(document);
                    templates.addAll(ArmTemplate.is(document.root()) ? List.of(document) : List.of());
                }
            } catch (FirthException e) {
                export.unreadable.put(file, e);
            }
        }
        if (export.definitions.isEmpty()) {
            templates.forEach(template -> export.definitions.addAll(ArmTemplate.definitions(template)));
        }
        return export;
    }

    static Path root(Path path) {
        Path folder = Files.isDirectory(path) ? path : Objects.requireNonNullElse(path.getParent(), Path.of("."));
        Path above = folder.resolve("..").normalize();
        return isKindFolder(folder.toAbsolutePath().normalize())
                        && list(folder).stream().noneMatch(Export::isKindFolder)
                        && !String.valueOf(folder.getFileName()).equalsIgnoreCase("factory")
                ? above
                : folder;
    }

    /** The JSON files in the usual folders, and in the root itself. */
    static List<Path> files(Path root) {
        return list(root).stream()
                .flatMap(entry -> isKindFolder(entry) ? list(entry).stream() : Stream.of(entry))
                .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".json") && Files.isRegularFile(file))
                .toList();
    }

    static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Problems.refusal("Cannot list " + folder, "Check the path and its permissions");
        }
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    }

    static Node body(Node whole) {
        return whole.get("properties").isNull() ? whole : whole.get("properties");
    }

    List<Definition> all(Kind kind) {
        return definitions.stream()
                .filter(definition -> definition.kind == kind)
                .toList();
    }

    Map<Path, FirthException> unreadable() {
        return unreadable;
    }

    /** After telling the consumer why, null. */
    @Nullable
    Definition find(Kind kind, String name, Consumer<String> problem) {
        List<Definition> found = all(kind).stream()
                .filter(one -> one.name.equalsIgnoreCase(name))
                .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        String cause = unreadable.entrySet().stream()
                .sorted(Comparator.comparing(entry -> !stem(entry.getKey()).equalsIgnoreCase(name)))
                .map(entry -> " that can be read: " + entry.getValue().getMessage())
                .findFirst()
                .orElse(" in " + root.toAbsolutePath().normalize());
        problem.accept(
                found.isEmpty()
                        ? "there is no " + kind.words + " " + name + cause
                        : "the " + kind.words + " " + name + " is defined in "
                                + found.stream()
                                        .map(one -> one.whole.place().file())
                                        .toList());
        return null;
    }

    /** What a reference names. */
    @Nullable
    Definition find(Kind kind, Props reference) {
        String name = reference.ignore("type").raw("referenceName").text();
        if (name.isEmpty()) {
            reference.problem("referenceName", "the name of a " + kind.words + " is missing");
            return null;
        }
        return find(kind, name, problem -> reference.problem("referenceName", problem));
    }

    private void add(JsonDocument document) {
        Kind kind = Kind.of(document.root());
        String name = document.root().get("name").text();
        if (kind != null) {
            definitions.add(new Definition(kind, name.isEmpty() ? stem(document.file()) : name, document.root()));
        }
    }

    private static boolean isKindFolder(Path entry) {
        return FOLDER.matcher(String.valueOf(entry.getFileName())).matches() && Files.isDirectory(entry);
    }
}
