package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.sql.Parser;
import dev.firth.query.syntax.Lexer;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both scripts have a statement a line. Lines are added by hand, and never changed. */
class ReleasedStatementsTest {
    @Test
    void statementsRunAndKeepTheirColumns(@TempDir Path folder) throws IOException {
        DeltaTable.create(folder.resolve("lake/orders"), "id long").append(Row.of("id", 1));
        List<String> script = lines("run.sql");

        Invocation run = Invocation.withEnvironment(
                Map.of("PASSWORD", "a-password"),
                List.of("sql", "--json", "--home", folder.resolve("home"), "-e"),
                String.join("\n", script).replace("/data", folder.toString()));

        assertThat(run.json().get("error")).isNull();
        List<?> results = (List<?>) run.json().get("results");
        assertThat(results).hasSameSizeAs(script);
        List<String> facts = new ArrayList<>();
        for (int i = 0; i < script.size(); i++) {
            List<?> columns = (List<?>) Invocation.object(results.get(i)).get("columns");
            for (int place = 0; place < columns.size(); place++) {
                Map<String, Object> column = Invocation.object(columns.get(place));
                if (columns.size() > 1 || !column.get("name").equals("status")) {
                    facts.add("%s %02d %s: %s"
                            .formatted(script.get(i), place + 1, column.get("name"), column.get("type")));
                }
            }
        }
        Released.check("columns.txt", facts);
    }

    @Test
    void thoseThatNeedAnotherSystemParse() throws IOException {
        assertThat(lines("parse.sql"))
                .isNotEmpty()
                .allSatisfy(line ->
                        assertThat(Parser.parse(Lexer.statements(line).get(0))).isNotNull());
    }

    private static List<String> lines(String script) throws IOException {
        return Files.readAllLines(Released.FOLDER.resolve(script));
    }
}
