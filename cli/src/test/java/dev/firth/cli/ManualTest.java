package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Holds the README and the pages under docs against each other, and against the commands. */
class ManualTest {
    private static final Path README = Path.of("..", "README.md");
    private static final Path DOCS = Path.of("..", "docs");
    private static final String CODE_BLOCK = "(?ms)^```.*?^```";
    private static final String FLAG = "(?<![\\w-])(--[a-z][a-z0-9-]*)";

    /** Where each command's flags are described, besides those of several commands. */
    private static final Map<String, List<String>> PAGES = Map.of(
            "sync", List.of("sync"),
            "inspect", List.of("sync"),
            "compare", List.of("compare"),
            "copy", List.of("copy", "changes"),
            "run", List.of("pipelines"),
            "upgrade", List.of("data-factory"),
            "tree", List.of("tree"),
            "sql", List.of("statements"),
            "serve", List.of("serve"));

    /** Those of Spark, Docker and the JVM. */
    private static final Set<String> FLAGS_OF_OTHERS =
            Set.of("--conf", "--packages", "--master", "--driver-memory", "--name", "--health-cmd", "--add-opens");

    private final CommandLine firth = Firth.commands();

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : links(page)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                    broken.add(page.getFileName() + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(pages())
                .filteredOn(page -> !page.equals(README))
                .map(page -> "docs/" + page.getFileName())
                .isNotEmpty()
                .isSubsetOf(links(README));
    }

    @Test
    void everyFlagIsOnItsCommandsPage() {
        List<String> missing = new ArrayList<>();
        firth.getSubcommands().forEach((name, command) -> {
            Set<String> described = Stream.concat(Stream.of("commands"), PAGES.getOrDefault(name, List.of()).stream())
                    .flatMap(
                            page -> found(FLAG, read(DOCS.resolve(page + ".md")).replace("[no-]", "")))
                    .collect(Collectors.toSet());
            ReleasedFlagsTest.commands(command.getCommandSpec())
                    .flatMap(spec -> spec.options().stream())
                    .filter(flag -> !described.contains(flag.longestName()))
                    .forEach(flag -> missing.add(name + " " + flag.longestName()));
        });
        assertThat(missing).isEmpty();
    }

    @Test
    void everyFlagThatAPageNamesExists() throws IOException {
        Set<String> known = new HashSet<>(FLAGS_OF_OTHERS);
        ReleasedFlagsTest.commands(firth.getCommandSpec())
                .map(CommandSpec::options)
                .flatMap(List::stream)
                .forEach(flag -> known.addAll(Firth.names(flag)));

        assertThat(pages())
                // The flags on that page are the benchmark's.
                .filteredOn(page -> !page.endsWith("performance.md"))
                .flatMap(page -> found(FLAG, read(page))
                        .filter(flag -> !known.contains(flag))
                        .map(flag -> page.getFileName() + ": " + flag)
                        .toList())
                .isEmpty();
    }

    @Test
    void everyExampleOfACommandParses() throws IOException {
        List<String> examples = pages().stream()
                .flatMap(page -> found("(?ms)^```sh\n(.*?)^```", read(page)))
                .flatMap(block -> found("(?m)^(?:\\./)?firth (.*?)(?: +#.*)?$", block.replace("\\\n", " ")))
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            String[] words = found("((?:'[^']*'|\"[^\"]*\"|\\S)+)", example).toArray(String[]::new);
            assertThatCode(() -> firth.parseArgs(words)).doesNotThrowAnyException();
        });
    }

    @Test
    void everyErrorCodeIsListedWithItsExitCode() {
        assertThat(found("(?m)^\\| (`[A-Z_]+` \\| \\d) \\|", read(DOCS.resolve("errors.md"))))
                .containsExactlyInAnyOrderElementsOf(Stream.of(ErrorCode.values())
                        .map(code -> "`" + code + "` | " + code.exitCode())
                        .toList());
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(DOCS)) {
            return Stream.concat(
                            Stream.of(README),
                            files.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static List<String> links(Path page) {
        return found("]\\(([^) ]+)\\)", read(page).replaceAll(CODE_BLOCK, ""))
                .filter(link -> !link.matches("https?://.*"))
                .toList();
    }

    /** As GitHub makes them of headings. */
    private static List<String> anchors(Path page) {
        return found("(?m)^#+ (.*)", read(page).replaceAll(CODE_BLOCK, ""))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d_ -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    private static String read(Path page) {
        try {
            return Files.readString(page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
