package dev.firth.rows.lake;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.rows.Batch;
import dev.firth.rows.Condition;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live rows of one Parquet file. It splits into row groups, less those that {@code skipper} rules out. */
record FilePart(
        ObjectStore store,
        DataFile file,
        List<TableField> fields,
        Supplier<@Nullable String> naming,
        @Nullable Skipper skipper)
        implements Part {
    FilePart(ObjectStore store, DataFile file, List<TableField> fields, Supplier<@Nullable String> naming) {
        this(store, file, fields, naming, null);
    }

    @Override
    public String label() {
        return file.location() + " " + file.size() + " " + identity();
    }

    @Override
    public @Nullable ObjectInfo plainFile() {
        return file.listed();
    }

    @Override
    public Part narrowed(Condition filter) {
        return new FilePart(store, file, fields, () -> null, new Skipper(filter, file, fields));
    }

    @Override
    public @Nullable String identity() {
        return naming.get();
    }

    @Override
    public void read(Predicate<Batch> consumer) {
        for (Group group : groups()) {
            if (!group.scan(consumer)) {
                return;
            }
        }
    }

    @Override
    public List<Part> split() {
        return List.copyOf(groups());
    }

    private List<Group> groups() {
        if (skipper != null && skipper.skipsFile()) {
            return List.of();
        }
        ParquetFile opened;
        try {
            opened = ParquetFile.open(store, file.location(), file.size());
        } catch (FirthException e) {
            throw explain(e);
        }
        file.requireRows(opened.rowCount());
        DataFile.Rules rules = file.rules(opened);
        FieldBinder binder = new FieldBinder(file, rules);
        BitSet deleted = file.deleted(opened.rowCount());
        List<Group> groups = new ArrayList<>();
        for (RowGroupReader rows : opened.rowGroups()) {
            if (skipper == null || !skipper.skips(rows, opened.root(), binder, rules)) {
                groups.add(new Group(this, opened.root(), rows, binder, deleted));
            }
        }
        if (groups.isEmpty()) {
            file.finish();
        }
        return groups;
    }

    private FirthException explain(FirthException failure) {
        if (failure.code() == ErrorCode.CORRUPT_FILE) {
            // A file that is being replaced only looks damaged.
            file.finish();
        }
        return failure.code() == ErrorCode.NOT_FOUND ? file.missing(failure) : failure;
    }

    private record Group(
            FilePart whole,
            FileField root,
            RowGroupReader rows,
            FieldBinder binder,
            @Nullable BitSet deleted) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            scan(consumer);
        }

        /** False if the consumer had enough. */
        boolean scan(Predicate<Batch> consumer) {
            int capacity = (int) Math.min(Batch.USUAL_SIZE, rows.getRowCount());
            try {
                ColumnScan[] scans = new ColumnScan[whole.fields.size()];
                for (int i = 0; i < scans.length; i++) {
                    scans[i] = open(whole.fields.get(i), capacity);
                }
                boolean[] hidden = new boolean[capacity];
                for (long done = 0; done < rows.getRowCount(); ) {
                    int count = (int) Math.min(capacity, rows.getRowCount() - done);
                    for (ColumnScan scan : scans) {
                        count = Math.min(count, scan.available());
                    }
                    long first = rows.firstRow() + done;
                    Origin origin = new Origin.Rows(whole.file.location(), first);
                    if (!consumer.test(new Batch(count, next(scans, count), hide(first, count, hidden), origin))) {
                        return false;
                    }
                    done += count;
                }
            } catch (FirthException e) {
                throw whole.explain(e);
            }
            whole.file.finish();
            return true;
        }

        private ColumnScan open(TableField field, int capacity) {
            Vector.Constant constant = whole.file.constant(field);
            if (constant != null) {
                return new ColumnScan.Fixed(constant);
            }
            int position = binder.locate(field, root);
            if (position < 0) {
                return new ColumnScan.Fixed(new Vector.Constant(whole.file.absent(field, true)));
            }
            FileField stored = root.children().get(position);
            if (FieldBinder.holdsOnlyNulls(stored)) {
                return new ColumnScan.Fixed(new Vector.Constant(null));
            } else if (stored.shape() == FileField.Shape.PRIMITIVE) {
                return new ColumnScan.Flat(
                        rows.leaf(stored, capacity), binder.leaf(field, stored, field.name()), capacity);
            }
            FieldBinder.Converter converter = binder.converter(field, stored, field.name());
            return new ColumnScan.Nested(rows.records(root.with(List.of(stored))), converter);
        }

        private List<Vector> next(ColumnScan[] scans, int count) {
            List<Vector> vectors = new ArrayList<>(scans.length);
            for (int i = 0; i < scans.length; i++) {
                try {
                    vectors.add(scans[i].next(count));
                } catch (FirthException e) {
                    throw e;
                } catch (RuntimeException e) {
                    throw LakeErrors.badValue(
                            whole.file.location(), whole.fields.get(i).name(), e);
                }
            }
            return vectors;
        }

        private boolean @Nullable [] hide(long first, int count, boolean[] hidden) {
            int position = deleted == null || first >= deleted.length() ? -1 : deleted.nextSetBit((int) first);
            if (deleted == null || position < 0 || position >= first + count) {
                return null;
            }
            Arrays.fill(hidden, false);
            for (; position >= 0 && position < first + count; position = deleted.nextSetBit(position + 1)) {
                hidden[(int) (position - first)] = true;
            }
            return hidden;
        }
    }
}
