package dev.firth.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.iceberg.data.Record;

/**
 * Three copies of lineitem, each with a base commit and a 1% append. They never change once written: the recheck
 * reaches the base by its pins.
 *
 * @param folder where they were written, which Iceberg's metadata names
 * @param baseSnapshot the snapshot of {@link #iceberg} that has the rows of the Delta table's version 0
 * @param onlyLeft the rows that {@link #planted} lacks; {@code onlyRight} and {@code changed} are its other differences
 */
record TpchTables(
        String folder, long rows, long baseRows, long baseSnapshot, int onlyLeft, int onlyRight, int changed) {
    static final int DIFFERENCES = 100;
    static final long FILE_BYTES = 128L << 20;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> COPIES = List.of("delta", "iceberg", "planted");

    /**
     * Generates the tables, unless an earlier run finished doing so.
     *
     * @param fileBytes the size of the Delta table's files. Iceberg's are half as large
     */
    static TpchTables in(Path folder, Supplier<LineItems> items, long fileBytes) throws IOException {
        Path facts = folder.resolve("tables.json");
        if (Files.exists(facts)) {
            TpchTables kept = JSON.readValue(facts.toFile(), TpchTables.class);
            if (Files.exists(Path.of(kept.folder)) && Files.isSameFile(Path.of(kept.folder), folder)) {
                return kept;
            }
            Files.delete(facts);
        }
        System.err.println("Generating lineitem in " + folder);
        for (String copy : COPIES) {
            Folders.delete(folder.resolve(copy));
        }
        TpchTables tables = generate(folder, items.get(), fileBytes);
        JSON.writeValue(facts.toFile(), tables);
        return tables;
    }

    Path delta() {
        return Path.of(folder, "delta");
    }

    Path iceberg() {
        return Path.of(folder, "iceberg");
    }

    Path planted() {
        return Path.of(folder, "planted");
    }

    private static TpchTables generate(Path folder, LineItems items, long fileBytes) throws IOException {
        DeltaCopy delta = new DeltaCopy(folder.resolve("delta"), items, fileBytes);
        long baseRows = delta.commit(0, items.base());
        long rows = baseRows + delta.commit(1, items.appended());

        Shuffled copies = new Shuffled(
                items,
                new IcebergCopy(folder.resolve("iceberg"), fileBytes / 2),
                new IcebergCopy(folder.resolve("planted"), fileBytes / 2),
                new Planter());
        long baseSnapshot = copies.commit(items.base(), DIFFERENCES - 1);
        copies.commit(items.appended(), 1);
        Planter planter = copies.planter();
        return new TpchTables(
                folder.toString(), rows, baseRows, baseSnapshot, planter.lost(), planter.extra(), planter.changed());
    }

    /** Feeds both Iceberg tables from one pass, with the chunks and the rows in each in a seeded order. */
    private record Shuffled(LineItems items, IcebergCopy exact, IcebergCopy planted, Planter planter) {
        long commit(List<Integer> chunks, int differences) throws IOException {
            Random random = new Random(chunks.get(0));
            List<Integer> order = new ArrayList<>(chunks);
            Collections.shuffle(order, random);
            for (int i = 0; i < order.size(); i++) {
                List<Record> rows = new ArrayList<>();
                items.chunk(order.get(i)).forEach(item -> rows.add(IcebergCopy.record(item)));
                Collections.shuffle(rows, random);
                exact.write(rows);
                // Evenly spaced, and one in the last chunk, which may have a file to itself.
                boolean due = (i + 1) * differences / order.size() > i * differences / order.size();
                planted.write(due ? planter.plant(rows) : rows);
            }
            planted.commit();
            return exact.commit();
        }
    }
}
