package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command with {@code --json}, in ways that fill its fields, and holds their types against the record. */
class ReleasedJsonTest {
    /** Maps whose keys are the user's. */
    private static final String BY_COLUMN =
            ".*(changed_columns|tolerances|differences\\[]\\.(key|left|right)|rows\\[])";

    private final Set<String> facts = new HashSet<>();
    private final Set<String> commands = new HashSet<>();

    @TempDir
    Path folder;

    @Test
    void fieldsAndTheirTypes() throws Exception {
        run(0, "--version");
        run(0, "completion", "zsh");
        run(0, "demo");
        DeltaTable table = DeltaTable.builder(
                        folder.resolve("lake/orders"), "id long, item string, price double, day date")
                .partitionBy("day")
                .create(Row.of("id", 1, "item", "rope", "price", 1.5), Row.of("id", 2, "item", "lamp", "price", 2.5));
        mirrors(table);
        rows(table.root());
        trees(table);
        run(0, "sql", "-e", "SHOW DATABASES");
        run(2, "sql", "-e", "SHOW DATABASES; DROP ROLE nobody");
        try (ServerThread server = new ServerThread(Map.of(), "--home", folder.resolve("home"))) {
            add("serve", server.announced());
        }

        facts.removeIf(fact -> facts.stream().anyMatch(other -> other.startsWith(fact + ": ")));
        assertThat(commands)
                .as("a new command needs a run here")
                .containsAll(ReleasedFlagsTest.commands(Firth.commands().getCommandSpec())
                        .filter(command -> command.subcommands().isEmpty())
                        .map(command -> command.qualifiedName().substring("firth ".length()))
                        .toList());
        Released.check("json.txt", facts);
    }

    private void mirrors(DeltaTable table) {
        DeltaTable.create(folder.resolve("lake/broken"), "id long")
                .commitRaw(
                        "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"x\"],\"writerFeatures\":[\"x\"]}}");
        run(0, "sync", table.root());
        run(2, "sync", folder.resolve("nothing"));
        run(2, "sync --lake", folder.resolve("lake"));
        run(0, "sync --lake --dry-run", folder.resolve("lake"));
        run(0, "inspect", table.root());
        run(0, "inspect", folder.resolve("lake/broken"));
    }

    private void rows(Path table) throws IOException {
        Path csv = write("new.csv", "id,item,price,day\n1,cord,1.51,\n3,chart,3.5,2026-01-01\n");
        run(0, "compare", table, "iceberg:" + table, "--state", folder.resolve("state.json"), "--watermark=id");
        run(1, "compare", table, csv, "--key=id", "--tolerance=price=0.1", "--exclude=day", "--recheck=0");
        run(1, "compare", table, write("narrow.csv", "id,more\n1,x\n"));
        Path iceberg = folder.resolve("iceberg");
        run(0, "copy", table, iceberg, "--sink-format=iceberg", "--verify");
        run(0, "copy", csv, folder.resolve("new.parquet"), "--dry-run");
        run(0, "sync", iceberg);
        run(0, "inspect", iceberg);

        Path pipeline = write("pipeline.yaml", """
                steps:
                  load: {copy: {source: new.csv, sink: out.csv, mode: overwrite}}
                  look: {lookup: {source: narrow.csv}}
                  check: {depends-on: [load, look], compare: {left: new.csv, right: lake/orders}}
                """);
        run(0, "run --check", pipeline);
        run(0, "run", pipeline, "--dry-run");
        run(1, "run", pipeline);
        write("factory/linkedService/sf.json", """
                {"name": "sf", "properties": {"type": "Snowflake", "typeProperties":
                  {"connectionString": "jdbc:snowflake://acme.snowflakecomputing.com/?user=u&db=d&warehouse=w"}}}
                """);
        run(0, "upgrade", folder.resolve("factory"), "--dry-run");
    }

    private void trees(DeltaTable table) {
        table.deleteByVector(row -> row.getLong("id") == 1);
        run(0, "tree enable", table.root());
        run(0, "inspect --tree", table.root());
        run(0, "tree compact", table.root());
        run(0, "copy", folder.resolve("new.csv"), table.root(), "--mode=append");
        run(0, "inspect --tree", table.root());
        run(0, "inspect", table.root());
        run(0, "tree expire", table.root());
        run(0, "tree disable", table.root());
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    /** The form is the command, with those flags that give its result another shape. */
    private void run(int exitCode, String form, Object... arguments) {
        Invocation run =
                Invocation.of(List.of(form.split(" ")), List.of(arguments), "--json", "--home", folder.resolve("home"));
        assertThat(run.exitCode()).as("%s: %s%s", form, run.out(), run.err()).isEqualTo(exitCode);
        add(form, run.json());
    }

    private void add(String form, Map<String, Object> result) {
        commands.add(form);
        result.forEach((name, value) -> describe(form + " ." + name, value));
    }

    private void describe(String path, Object value) {
        String type;
        if (value instanceof Map<?, ?> fields) {
            type = "object";
            if (!path.matches(BY_COLUMN) && !path.endsWith("first_row")) {
                fields.forEach((name, field) -> describe(path + "." + name, field));
            }
        } else if (value instanceof List<?> items) {
            type = "array";
            if (!path.matches(BY_COLUMN)) {
                items.forEach(item -> describe(path + "[]", item));
            }
        } else if (value instanceof Number) {
            type = value instanceof Long ? "integer" : "number";
        } else {
            type = value instanceof Boolean ? "boolean" : "string";
        }
        facts.add(value == null ? path : path + ": " + type);
    }
}
