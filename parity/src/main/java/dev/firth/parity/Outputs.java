package dev.firth.parity;

import dev.firth.rows.address.Tables;
import dev.firth.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Refuses a place for the diff or the state before any row is read, since both are written only at the end. */
final class Outputs {
    private Outputs() {}

    static void check(Tables tables, Side left, Side right, CompareOptions options) {
        Location diff = options.diffFile;
        Location state = options.stateFile;
        if (options.watermark != null && state == null) {
            throw ParityErrors.usage("A watermark needs a file to live in", "Add --state FILE");
        }
        check(diff, tables, left, right);
        check(state, tables, left, right);
        if (diff != null && state != null && diff.real().equals(state.real())) {
            throw ParityErrors.usage("--diff and --state both name " + diff, "Give each a file of its own");
        }
    }

    private static void check(@Nullable Location file, Tables tables, Side left, Side right) {
        if (file == null) {
            return;
        }
        if (file.isLocal()) {
            requireWritable(file.toPath());
        }
        if (tables.covers(left.address(), file) || tables.covers(right.address(), file)) {
            throw ParityErrors.usage(
                    file + " would replace or join the files that are compared", "Write it outside both sides");
        }
    }

    /** Missing folders are made, so the nearest one that exists decides. */
    private static void requireWritable(Path file) {
        if (Files.isDirectory(file)) {
            throw ParityErrors.usage(file + " is a folder", "Give the name of a file");
        }
        Path folder = file.getParent();
        while (folder != null && !Files.exists(folder)) {
            folder = folder.getParent();
        }
        if (folder != null && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
            throw ParityErrors.usage(
                    file + " cannot be written, because " + folder + " is no folder that you may write to",
                    "Choose another place");
        }
    }
}
