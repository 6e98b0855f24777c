package dev.firth.bench;

import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** The reference process: lists a table's files with their stats text through Kernel, and prints how many there are. */
public final class KernelListing {
    private KernelListing() {}

    public static void main(String[] args) throws IOException {
        System.out.println(countFilesWithStats(args[0]));
    }

    static long countFilesWithStats(String table) throws IOException {
        Engine engine = DefaultEngine.create(new Configuration());
        ScanImpl scan = (ScanImpl)
                TableManager.loadSnapshot(table).build(engine).getScanBuilder().build();
        long count = 0;
        try (CloseableIterator<FilteredColumnarBatch> batches = scan.getScanFiles(engine, true)) {
            while (batches.hasNext()) {
                try (CloseableIterator<Row> files = batches.next().getRows()) {
                    while (files.hasNext()) {
                        Row add = files.next().getStruct(0);
                        if (!add.getString(add.getSchema().indexOf("stats")).isEmpty()) {
                            count++;
                        }
                    }
                }
            }
        }
        return count;
    }
}
