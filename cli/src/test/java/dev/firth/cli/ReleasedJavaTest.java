package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.api.FirthException;
import dev.firth.api.Options;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReleasedJavaTest {
    private static final String PACKAGE = "dev.firth.api.";

    @Test
    void signatures() throws Exception {
        List<String> facts = new ArrayList<>();
        for (String name : classNames()) {
            Class<?> type = Class.forName(PACKAGE + name);
            if (Modifier.isPublic(type.getModifiers())) {
                facts.add(name + ": " + type.toGenericString() + " extends "
                        + type.getSuperclass().getName());
                Stream.of(type.getGenericInterfaces())
                        .forEach(parent -> facts.add(name + ": implements " + parent.getTypeName()));
                Stream.of(type.getConstructors()).forEach(made -> facts.add(name + ": " + made.toGenericString()));
                Stream.of(type.getFields()).forEach(field -> facts.add(name + ": " + field.toGenericString()));
                Stream.of(type.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .forEach(method ->
                                facts.add(name + ": " + method.toGenericString().replace(type.getName() + ".", "")));
            }
        }
        facts.replaceAll(fact -> fact.replace(PACKAGE, "").replaceAll("\\bjava\\.([a-z]+\\.)+", ""));

        assertThat(facts).as("signatures with a type of another package").noneMatch(fact -> fact.contains("."));
        Released.check("java.txt", facts);
    }

    @Test
    void theApiTakesEveryFlagButThoseThatItsPageLeavesOut() {
        Options unknown = Options.builder().set("?", true).build();
        try (dev.firth.api.Firth firth =
                dev.firth.api.Firth.builder().environment(Map.of()).build()) {
            assertSameOptions(
                    "sync", () -> firth.sync("t", unknown), "watch", "interval", "lake", "dry-run", "publish");
            assertSameOptions("compare", () -> firth.compare("a", "b", unknown), "store");
            assertSameOptions("copy", () -> firth.copy("a", "b", unknown), "store");
        }
    }

    private static void assertSameOptions(String command, Runnable call, String... own) {
        String hint = catchThrowableOfType(FirthException.class, call::run).hint();
        List<String> expected =
                new ArrayList<>(List.of(hint.replace("Use one of ", "").split(", ")));
        expected.addAll(List.of(own));
        expected.addAll(List.of("json", "debug", "home", "help", "storage", "storage-file"));
        assertThat(Firth.commands()
                        .getSubcommands()
                        .get(command)
                        .getCommandSpec()
                        .options())
                .extracting(flag -> flag.longestName().substring(2))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private static List<String> classNames() throws Exception {
        Path code = Path.of(Options.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        if (Files.isDirectory(code)) {
            return classNames(code);
        }
        try (FileSystem jar = FileSystems.newFileSystem(code)) {
            return classNames(jar.getPath("/"));
        }
    }

    private static List<String> classNames(Path root) throws IOException {
        try (Stream<Path> files = Files.list(root.resolve("dev/firth/api"))) {
            return files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .toList();
        }
    }
}
