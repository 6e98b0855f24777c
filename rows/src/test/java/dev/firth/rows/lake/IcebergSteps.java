package dev.firth.rows.lake;

import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** An Iceberg table of {@code id} and {@code name} that Iceberg's own library changes at random. IDs are unique. */
public final class IcebergSteps {
    private final Path root;
    private final IcebergTable lake;
    private final int version;
    private final Random random;
    /** What each file holds, deleted or not. */
    private final Map<String, List<Row>> contents = new HashMap<>();

    private final List<String> steps = new ArrayList<>();
    private long nextId;

    public IcebergSteps(Path root, long seed) {
        this.root = root;
        this.random = new Random(seed);
        this.version = 1 + Math.floorMod(seed, 3);
        this.lake = new IcebergTable(
                root,
                version,
                new Schema(
                        Types.NestedField.optional(1, "id", Types.LongType.get()),
                        Types.NestedField.optional(2, "name", Types.StringType.get())));
    }

    public Table table() {
        return lake.table;
    }

    /** As Iceberg's own reader has them. */
    public List<Row> rows() {
        return read(root);
    }

    /** Of a table whose metadata files are numbered. */
    public static List<Row> read(Path root) {
        try {
            Path newest = Reading.files(root.resolve("metadata"), "v\\d+\\.metadata\\.json").stream()
                    .max(Comparator.comparingLong(
                            file -> Long.parseLong(file.getFileName().toString().replaceAll("\\D", ""))))
                    .orElseThrow();
            return IcebergReader.open(newest.toString()).rows();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void step() {
        List<PlannedFile> files = new ArrayList<>(PlannedFile.all(table().newScan()));
        files.sort(Comparator.comparing(file -> file.entry().location()));
        int roll = files.isEmpty() ? 0 : random.nextInt(version == 1 ? 7 : 12);
        if (roll < 3) {
            append();
            return;
        }
        PlannedFile task = files.get(random.nextInt(files.size()));
        DataFile file = (DataFile) task.entry();
        List<Row> stored = contents.get(file.location());
        List<Row> live = task.deletes().isEmpty() ? stored : liveOf(stored);
        switch (roll) {
            case 3 -> table().newDelete().deleteFile(file).commit();
            case 4 -> overwrite(file, live);
            case 5 -> compact(file, live);
            case 6 -> rollBack();
            case 7, 8, 9 -> deleteByPosition(task, stored, live);
            default -> upsert(stored.get(random.nextInt(stored.size())));
        }
        steps.add(roll + " " + file.location().replaceAll(".*/", ""));
    }

    public void append() {
        List<Row> rows = new ArrayList<>();
        for (int left = 2 + random.nextInt(6); left > 0; left--) {
            rows.add(renamed(Row.of("id", nextId++)));
        }
        table().newAppend().appendFile(write(rows)).commit();
        steps.add("append");
    }

    @Override
    public String toString() {
        return "format version " + version + ": " + steps;
    }

    /** Names are unique too, so equal values mean the same row. */
    private List<Row> liveOf(List<Row> stored) {
        Set<Row> all = new HashSet<>(rows());
        return stored.stream().filter(all::contains).toList();
    }

    private void overwrite(DataFile file, List<Row> live) {
        List<Row> kept = live.stream()
                .filter(row -> random.nextInt(4) > 0)
                .map(row -> random.nextBoolean() ? row : renamed(row))
                .toList();
        if (!kept.isEmpty()) {
            table().newOverwrite().deleteFile(file).addFile(write(kept)).commit();
        }
    }

    private void compact(DataFile file, List<Row> live) {
        if (!live.isEmpty()) {
            table().newRewrite()
                    .validateFromSnapshot(lake.snapshot())
                    .deleteFile(file)
                    .addFile(write(live))
                    .commit();
        }
    }

    private void rollBack() {
        Long parent = table().currentSnapshot().parentId();
        if (parent != null && table().snapshot(parent) != null) {
            table().manageSnapshots().rollbackTo(parent).commit();
        }
    }

    private void deleteByPosition(PlannedFile task, List<Row> stored, List<Row> live) {
        List<Long> positions = new ArrayList<>();
        int chosen = random.nextInt(stored.size());
        for (int i = 0; i < stored.size(); i++) {
            if (i == chosen || !live.contains(stored.get(i))) {
                positions.add((long) i);
            }
        }
        RowDelta delta = table().newRowDelta().validateFromSnapshot(lake.snapshot());
        for (DeleteFile earlier : task.deletes()) {
            if (version >= 3 && earlier.content() == FileContent.POSITION_DELETES) {
                delta.removeDeletes(earlier);
            }
        }
        lake.positions(Map.of((DataFile) task.entry(), positions)).forEach(delta::addDeletes);
        delta.commit();
    }

    private void upsert(Row row) {
        RowDelta delta = table().newRowDelta()
                .addDeletes(lake.equalities(null, List.of("id"), List.of(Row.of("id", row.get("id")))));
        if (random.nextBoolean()) {
            delta.addRows(write(List.of(renamed(row))));
        }
        delta.commit();
    }

    private Row renamed(Row row) {
        return row.with("name", "n" + random.nextLong());
    }

    private DataFile write(List<Row> rows) {
        DataFile file = lake.write(rows);
        contents.put(file.location(), rows);
        return file;
    }
}
