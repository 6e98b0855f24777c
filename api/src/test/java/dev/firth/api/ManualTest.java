package dev.firth.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    @Test
    void examplesCompileAgainstTheApiAloneAndPrintWhatThePageShows(@TempDir Path data) throws Exception {
        DeltaTable.builder(data.resolve("orders"), "id long, item string")
                .create(Row.of("id", 1, "item", "rope"), Row.of("id", 2, "item", "lantern"));
        Files.writeString(data.resolve("new.csv"), "id,item\n1,rope\n2,lamp\n");
        Files.writeString(data.resolve("connections.yaml"), "exports: {type: storage, root: exports}\n");
        String page = Files.readString(Path.of("../docs/java.md"));
        List<MatchResult> examples = Pattern.compile("(?s)```java\n(.*?)```\n\n```text\n(.*?)```")
                .matcher(page)
                .results()
                .toList();
        assertThat(examples).isNotEmpty().hasSize(page.split("```java", -1).length - 1);

        String code =
                examples.stream().map(example -> "{" + example.group(1) + "}").collect(Collectors.joining());
        Path source = Files.writeString(data.resolve("Examples.java"), """
                import dev.firth.api.*;
                import java.nio.file.Path;
                import java.util.Map;
                public class Examples { public static void run(java.io.PrintStream out, String password) { %s } }
                """.formatted(
                        code.replace("System.out", "out").replace("\"/data/", "\"" + data + "/")));
        Path api = Path.of(
                Firth.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, out, out, "-encoding", "UTF-8", "-cp", api.toString(), source.toString());
        assertThat(status).as(out.toString(UTF_8)).isZero();

        out.reset();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {data.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass("Examples")
                    .getMethod("run", PrintStream.class, String.class)
                    .invoke(null, new PrintStream(out, true, UTF_8), "secret");
        }
        assertThat(out.toString(UTF_8))
                .isEqualTo(examples.stream().map(example -> example.group(2)).collect(Collectors.joining()));
    }
}
