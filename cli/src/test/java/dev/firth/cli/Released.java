package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The record of what is released: files of facts, one a line, that must stay true. */
final class Released {
    static final Path FOLDER = Path.of("src/test/resources/released");

    private Released() {}

    /** Fails if a recorded fact is gone. New ones are added with {@code -Drecord=true}, and else skip the test. */
    static void check(String name, Collection<String> facts) throws IOException {
        SortedSet<String> added = additions(FOLDER.resolve(name), facts, Boolean.getBoolean("record"));
        if (!added.isEmpty()) {
            String request = "Run scripts/record to add to " + name + ":\n  " + String.join("\n  ", added);
            System.err.println(request);
            abort(request);
        }
    }

    /** The facts that are not in the file, once they have been recorded if that is asked for. */
    static SortedSet<String> additions(Path file, Collection<String> facts, boolean record) throws IOException {
        List<String> recorded = Files.exists(file) ? Files.readAllLines(file) : List.of();
        SortedSet<String> now = new TreeSet<>(facts);
        assertThat(now).isNotEmpty();
        // A field that was only seen as null is recorded with no type, and may gain one.
        assertThat(recorded.stream()
                        .filter(fact -> !now.contains(fact)
                                && now.subSet(fact + ": ", fact + ":!").isEmpty()))
                .as("what %s has as released, and is now gone or changed. See docs/compatibility.md", file)
                .isEmpty();
        if (record) {
            Files.write(file, now);
        }
        (record ? facts : recorded).forEach(now::remove);
        return now;
    }
}
