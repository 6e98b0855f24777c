package dev.firth.bench;

import io.trino.tpch.TextPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Lineitem as a Delta table in the form that Spark writes, and Firth's Iceberg copy of it. */
record LineItemPair(Path delta, Path iceberg) {
    /** Makes each table, unless an earlier run has committed it. */
    static LineItemPair in(Path folder, double scale, Path firth) throws IOException, InterruptedException {
        LineItemPair pair = new LineItemPair(folder.resolve("delta"), folder.resolve("iceberg"));
        if (!Files.exists(pair.delta.resolve("_delta_log").resolve(TableGenerator.logName(1, "json")))) {
            System.err.println("Generating lineitem in " + folder);
            Folders.delete(folder);
            LineItems items = new LineItems(scale, TextPool.getDefaultTextPool());
            DeltaCopy table = new DeltaCopy(pair.delta, items, TpchTables.FILE_BYTES);
            table.commit(0, items.base());
            table.commit(1, items.appended());
        }
        if (!Files.exists(pair.iceberg.resolve("metadata/v1.metadata.json"))) {
            Folders.delete(pair.iceberg);
            Run.of(
                    List.of(firth.toString(), "copy", pair.delta.toString(), "iceberg:" + pair.iceberg),
                    Map.of(),
                    folder.resolve("output"));
        }
        return pair;
    }
}
