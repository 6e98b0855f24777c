package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Problems;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewrites the legacy Snowflake connector's definitions as version 2. Every other character of a file stays as it is. */
public final class Upgrade {
    private static final Pattern LEGACY = Pattern.compile("(?i)Snowflake(Table|Source|Sink|)");
    private static final Pattern KEY = Pattern.compile("(?i)(\\s*)\"connectionString\"(\\s*:\\s*)\\z");

    private final JsonDocument document;
    private final Problems problems;
    private final List<String> warnings;
    private final List<Edit> edits = new ArrayList<>();
    private final List<String> changes = new ArrayList<>();

    /** One file that is rewritten, and what changes in it. */
    public record Rewritten(Path file, List<String> changes) {}

    /** What was done, or in a dry run would be. */
    public record Report(List<Rewritten> files, List<String> warnings) {}

    private record Edit(int start, int end, String text) {}

    private Upgrade(JsonDocument document, Problems problems, List<String> warnings) {
        this.document = document;
        this.problems = problems;
        this.warnings = warnings;
    }

    /** Upgrades a factory's folder, or one file. If any file cannot be upgraded, none is changed. */
    public static Report run(Path path, boolean dryRun) {
        if (!Files.exists(path)) {
            throw Problems.refusal("There is no file or folder " + path, "Give a factory's folder");
        }
        Problems problems = new Problems();
        List<String> warnings = new ArrayList<>();
        List<Upgrade> upgrades = new ArrayList<>();
        List<Path> files = Files.isDirectory(path) ? Export.files(path) : List.of(path);
        if (files.isEmpty()) {
            throw Problems.refusal(
                    "There are no definitions in " + path, "Give the folder that holds linkedService and pipeline");
        }
        for (Path file : files) {
            try {
                Upgrade upgrade = new Upgrade(JsonDocument.read(file), problems, warnings);
                upgrade.scan();
                upgrades.addAll(upgrade.edits.isEmpty() ? List.of() : List.of(upgrade));
            } catch (FirthException e) {
                if (path.equals(file.getParent())) {
                    warnings.add("Left as it is: " + e.getMessage());
                } else {
                    problems.addAll(List.of(e.getMessage()));
                }
            }
        }
        problems.raise("No file was changed. Change these by hand, and run again");
        if (!dryRun) {
            upgrades.forEach(Upgrade::write);
        }
        return new Report(
                upgrades.stream()
                        .map(one -> new Rewritten(one.document.file(), one.changes))
                        .toList(),
                warnings);
    }

    private void scan() {
        if (ArmTemplate.is(document.root()) || Export.Kind.of(document.root()) != null) {
            visit(document.root(), "properties");
        }
    }

    private void visit(Node node, String key) {
        Node type = node.get("type");
        Matcher legacy = LEGACY.matcher(type.text());
        if (legacy.matches() && key.matches("(?i)properties|source|sink")) {
            String name = "SnowflakeV2" + legacy.group(1);
            edits.add(new Edit(type.place().start(), type.place().end(), Json.write(name)));
            changes.add(type.place().path() + ": " + type.text() + " becomes " + name);
            if (legacy.group(1).isEmpty()) {
                login(node.get("typeProperties"));
            }
        }
        node.entries().forEach((name, field) -> {
            if (!name.matches("(?i)parameters|variables|translator|schema")) {
                visit(field, name);
            }
        });
        node.list().forEach(item -> visit(item, ""));
    }

    private void login(Node props) {
        Node string = props.get("connectionString");
        String url =
                string.fields() == null ? string.text() : string.get("value").text();
        Map<String, String> found = Logins.fromUrl(
                url, name -> problems.add(string, "version 2 has no property for the URL's parameter " + name));
        Matcher key = KEY.matcher(document.text())
                .region(
                        props.place().start(),
                        Math.max(props.place().start(), string.place().start()));
        if (found == null || !key.find()) {
            problems.add(
                    string,
                    "the connection string is not a JDBC URL in the file, so it cannot be split into properties");
            return;
        }
        Map<String, Object> properties = new LinkedHashMap<>(Map.of("authenticationType", "Basic"));
        properties.putAll(found);
        properties.computeIfPresent("password", (name, text) -> Json.object("type", "SecureString", "value", text));
        properties.keySet().removeIf(name -> !props.get(name).isNull());
        String text = properties.entrySet().stream()
                .map(property ->
                        key.group(1) + Json.write(property.getKey()) + key.group(2) + Json.write(property.getValue()))
                .collect(Collectors.joining(","));
        if (text.isEmpty()) {
            problems.add(string, "the properties of version 2 are there already; remove the connection string");
        }
        edits.add(new Edit(key.start(), string.place().end(), text));
        changes.add(string.place().path() + " becomes " + String.join(", ", properties.keySet()));
        if (!props.get("encryptedCredential").isNull()) {
            warnings.add(document.file() + " keeps its encryptedCredential. In Data Factory, enter the password again");
        }
    }

    /** By a rename, so that a file is whole whatever happens. */
    private void write() {
        StringBuilder text = new StringBuilder(document.text());
        edits.sort(Comparator.comparing(Edit::start).reversed());
        edits.forEach(edit -> text.replace(edit.start, edit.end, edit.text));
        try {
            Path file = document.file().toRealPath();
            Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
            try {
                Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
                Files.move(Files.writeString(draft, text, document.charset()), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
