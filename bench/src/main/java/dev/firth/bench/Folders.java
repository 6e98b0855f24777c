package dev.firth.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Links files, and clears what a run left behind. */
final class Folders {
    private Folders() {}

    /** Deletes a file or a whole folder, if it exists. Links are not followed. */
    static void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            try (Stream<Path> tree = Files.walk(path)) {
                for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Fails at the file system's limit of links to one file, and where it has no links. */
    static boolean tryLink(Path link, Path target) throws IOException {
        try {
            Files.createLink(link, target);
            return true;
        } catch (FileSystemException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Brings a file, or all below a folder, into the page cache. */
    static void warm(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    static void keepOnly(Path folder, Predicate<String> name) throws IOException {
        for (Path file : list(folder)) {
            if (!name.test(file.getFileName().toString())) {
                delete(file);
            }
        }
    }
}
