package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @TempDir
    Path folder;

    @Test
    void plansAndRunsFromTheFilesFolder() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "id,name\n1,o'hara\n2,no\n");
        String pipeline = """
                parameters:
                  code: 0123
                  token: {type: secret}
                steps:
                  first:
                    lookup: {source: in.csv}
                  load:
                    depends-on: first
                    copy:
                      source: in.csv
                      sink: out.json
                      where: name = @{quote(steps.first.output.first_row.name)}
                      add: {code: "@{parameters.code}", token: "@{toUpper(parameters.token)}"}
                  proof:
                    depends-on: {load: completed}
                    compare: {left: in.csv, right: out.json, columns: [id, name]}
                """;
        assertThat(run(pipeline, "--dry-run").exitCode()).isZero();
        assertThat(folder.resolve("out.json")).doesNotExist();
        Invocation run = run(pipeline, "--json");
        assertThat(run.exitCode()).as(run.out()).isEqualTo(1);
        assertThat(run.json()).containsEntry("rows_written", 1L).containsEntry("status", "failed");
        assertThat(folder.resolve("out.json"))
                .hasContent("{\"id\":1,\"name\":\"o'hara\",\"code\":\"0123\",\"token\":\"HUNTER2\"}");
    }

    @Test
    void keepsWhatIsMadeOfASecretOutOfItsOutput() throws IOException {
        Invocation run = run("""
                parameters: {token: {type: secret}}
                steps: {a: {lookup: {source: "@{toUpper(parameters.token)}.csv"}}}
                """, "--json");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out() + run.err()).contains("****").doesNotContain("HUNTER2");
    }

    @Test
    void namesEveryProblemOnALineOfItsOwn() throws IOException {
        Invocation run = run("""
                parameters: {n: {type: int}}
                steps:
                  a: {copy: {source: a.csv, sink: b.csv, mdoe: append, mode: upsert}, depends-on: b}
                """, "--param=n=x");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err())
                .contains("4 problems:\n", "line 3, $.steps.a.copy.mdoe", "n needs a number", "no step b", "by a key");
    }

    @Test
    void refusesOptionsForTextInALookupOfParquet() throws IOException {
        Invocation.of("copy", Files.writeString(folder.resolve("a.csv"), "id\n1\n"), folder.resolve("a.parquet"));

        Invocation run = run("steps: {a: {lookup: {source: a.parquet, read: {header: false}}}}", "--json");

        assertThat(run.out()).contains("USAGE", "read does not apply");
    }

    private Invocation run(String pipeline, String flag) throws IOException {
        Files.writeString(folder.resolve("secrets.yaml"), "token: {env: TOKEN}");
        return Invocation.withEnvironment(
                Map.of("TOKEN", "hunter2"),
                "run",
                Files.writeString(folder.resolve("p.yaml"), pipeline),
                flag,
                "--home",
                folder);
    }
}
