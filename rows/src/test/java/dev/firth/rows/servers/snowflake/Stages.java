package dev.firth.rows.servers.snowflake;

import dev.firth.formats.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stages, as folders. An external one is a folder that a test has mounted at its URL. */
final class Stages {
    private static final String STRING = Translator.STRING;
    private static final Pattern CREATE =
            Pattern.compile("(?is)CREATE (TEMPORARY )?STAGE (" + Translator.NAME + ")(.*)");
    private static final Pattern DROP = Pattern.compile("DROP STAGE IF EXISTS (" + Translator.NAME + ")");
    private static final Pattern SHOW = Pattern.compile("SHOW STAGES LIKE " + STRING + " IN SCHEMA (.*)");
    private static final Pattern FILES = Pattern.compile("(LIST|REMOVE) (" + STRING + ")");
    private static final Pattern TRANSFER = Pattern.compile("(PUT|GET) (" + STRING + ") (" + STRING + ")(.*)");
    private static final Pattern PLACE = Pattern.compile("(?is)@(" + Translator.NAME + ")/(.*)");

    private final Path root;
    private final Map<List<String>, Stage> stages = new ConcurrentHashMap<>();
    private final Map<String, Mount> mounts = new ConcurrentHashMap<>();

    private record Stage(Path folder, String url, Client owner) {}

    private record Mount(Path folder, String pass) {}

    /** A prefix of the names in a stage. */
    record Prefix(Path folder, String start, String url) {
        Path resolve(String name) {
            return folder.resolve(start + name);
        }

        String name(Path file) {
            return folder.relativize(file).toString();
        }

        List<Path> files() throws IOException {
            return below(folder).stream()
                    .filter(file -> name(file).startsWith(start))
                    .toList();
        }
    }

    Stages(Path root) {
        this.root = root;
    }

    static List<Path> below(Path folder) throws IOException {
        try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    void mount(String url, Path folder, String pass) {
        mounts.put(url, new Mount(folder, pass));
    }

    /** The temporary stages, and the files in internal ones. */
    List<String> contents() throws IOException {
        List<String> all = new ArrayList<>();
        stages.forEach((name, stage) -> all.addAll(stage.owner == null ? List.of() : List.of(name.toString())));
        below(root.resolve("stages"))
                .forEach(file -> all.add(root.relativize(file).toString()));
        return all;
    }

    void end(Client client) throws IOException {
        for (List<String> name : stages.keySet()) {
            if (stages.get(name).owner == client) {
                drop(name);
            }
        }
    }

    Prefix prefix(String literal, Client client) {
        Matcher place = PLACE.matcher(Translator.string(literal));
        Stage stage = place.matches() ? stages.get(client.complete(place.group(1))) : null;
        if (stage == null || (stage.owner != null && stage.owner != client)) {
            throw new Refusal(2003, "02000", "Stage " + literal + " does not exist or not authorized.");
        }
        return new Prefix(stage.folder, place.group(2), stage.url);
    }

    /** Null for a statement of another kind. */
    Answer run(String sql, Client client, Warehouse.Definition definition) throws IOException, SQLException {
        Matcher parts = CREATE.matcher(sql);
        if (parts.matches()) {
            definition.begins();
            Options options = Options.parse(parts.group(3));
            String url = options.text("URL", "");
            Path folder = url.isEmpty() ? root.resolve("stages/" + UUID.randomUUID()) : external(url, options);
            stages.put(client.complete(parts.group(2)), new Stage(folder, url, parts.group(1) == null ? null : client));
            return Answer.DONE;
        } else if (parts.usePattern(DROP).matches()) {
            definition.begins();
            drop(client.complete(parts.group(1)));
            return Answer.DONE;
        } else if (parts.usePattern(SHOW).matches()) {
            List<String> schema = Translator.name(parts.group(1));
            return Answer.ofTexts(
                    List.of("name", "url"),
                    stages.keySet().stream()
                            .filter(name -> name.subList(0, 2).equals(schema))
                            .map(name -> List.of(name.get(2), stages.get(name).url))
                            .toList());
        } else if (parts.usePattern(FILES).matches()) {
            Prefix prefix = prefix(parts.group(2), client);
            List<List<String>> rows = new ArrayList<>();
            for (Path file : prefix.files()) {
                rows.add(List.of((prefix.url.isEmpty() ? "stage/" : prefix.url) + prefix.name(file)));
                if (parts.group(1).equals("REMOVE")) {
                    Files.delete(file);
                }
            }
            return Answer.ofTexts(List.of("name"), rows);
        }
        return null;
    }

    /** What the driver needs to move the files of a PUT or a GET itself, or null for any other statement. */
    Map<String, Object> transfer(String sql, Client client) throws IOException {
        Matcher parts = TRANSFER.matcher(sql);
        if (!parts.matches()) {
            return null;
        }
        boolean put = parts.group(1).equals("PUT");
        Prefix prefix = prefix(parts.group(put ? 3 : 2), client);
        String local = Translator.string(parts.group(put ? 2 : 3)).substring("file://".length());
        if (!prefix.url.isEmpty()) {
            throw new Refusal(91_003, "22000", "GET and PUT commands are not supported with external stage");
        }
        Options options = Options.parse(parts.group(4));
        Path location = put ? Files.createDirectories(prefix.resolve("")) : prefix.folder;
        return Json.object(
                "command",
                put ? "UPLOAD" : "DOWNLOAD",
                "src_locations",
                put ? List.of(local) : prefix.files().stream().map(prefix::name).toList(),
                "localLocation",
                local,
                "parallel",
                1,
                "autoCompress",
                options.is("AUTO_COMPRESS", true),
                "sourceCompression",
                options.text("SOURCE_COMPRESSION", "AUTO_DETECT"),
                "overwrite",
                options.is("OVERWRITE", false),
                "stageInfo",
                Json.object("locationType", "LOCAL_FS", "location", location.toString(), "creds", Map.of()));
    }

    /** DuckDB reads a copy, since it is kept from the folders of tests. */
    Path borrow(Path file) throws IOException {
        return Files.copy(file, scratch(file.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
    }

    Path scratch(String name) {
        return root.resolve("scratch" + name.replaceAll("[^\\w.]", "_"));
    }

    private Path external(String url, Options options) {
        String pass = options.has("CREDENTIALS")
                ? options.group("CREDENTIALS").text("AZURE_SAS_TOKEN", "")
                : String.join(".", Translator.name(options.text("STORAGE_INTEGRATION", "")));
        for (Map.Entry<String, Mount> mount : mounts.entrySet()) {
            if (url.startsWith(mount.getKey()) && mount.getValue().pass.equals(pass)) {
                return mount.getValue()
                        .folder
                        .resolve(url.substring(mount.getKey().length()));
            }
        }
        // The service does not repeat a signature here, but it does quote a statement that it cannot parse.
        throw new Refusal(3001, "42501", "Location " + url + " is not allowed by " + pass);
    }

    private void drop(List<String> name) throws IOException {
        Stage stage = stages.remove(name);
        if (stage != null && stage.url.isEmpty()) {
            for (Path file : below(stage.folder)) {
                Files.delete(file);
            }
        }
    }
}
