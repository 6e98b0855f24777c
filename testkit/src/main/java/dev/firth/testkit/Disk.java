package dev.firth.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** File operations without checked exceptions. */
final class Disk {
    private Disk() {}

    interface Operation<T> {
        T run() throws IOException;
    }

    static <T> T unchecked(Operation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets {@code content} fill a hidden file, then renames it, so that no reader sees half of it. */
    static void publish(Path target, Consumer<Path> content) {
        Path hidden = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
        unchecked(() -> Files.createDirectories(target.getParent()));
        content.accept(hidden);
        unchecked(() -> Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE));
    }

    static void publishLines(Path target, List<String> lines, long modified) {
        publish(target, hidden -> {
            unchecked(() -> Files.writeString(hidden, String.join("\n", lines) + "\n"));
            touch(hidden, modified);
        });
    }

    static void touch(Path file, long modified) {
        unchecked(() -> Files.setLastModifiedTime(file, FileTime.fromMillis(modified)));
    }

    static long size(Path file) {
        return unchecked(() -> Files.size(file));
    }

    static void delete(Path file) {
        unchecked(() -> Files.deleteIfExists(file));
    }

    static List<Path> list(Path folder) {
        return unchecked(() -> {
            try (Stream<Path> files = Files.list(folder)) {
                return files.sorted().toList();
            }
        });
    }
}
