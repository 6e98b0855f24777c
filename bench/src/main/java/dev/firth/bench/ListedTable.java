package dev.firth.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.expressions.Expression;

/** One side of the tree benchmark. Every call opens the table anew, as a new job would. */
interface ListedTable {
    Path root();

    /** The folders that a commit writes to. */
    List<Path> folders();

    void create();

    /** One commit. */
    void append(List<OrderFile> files);

    /** One commit. */
    void delete(List<OrderFile> files);

    /** The locations of the files that may match. */
    List<String> plan(Expression filter) throws IOException;

    /** Tells a manifest from the other files of a commit. */
    boolean isManifest(String name);
}
