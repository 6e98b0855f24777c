package dev.firth.bridge.reverse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** One form for a value, whichever reader gave it and whether or not its column was promoted since. */
final class KeyValues {
    private KeyValues() {}

    /** From Iceberg's internal form. Texts and bytes become a buffer of their own. */
    static @Nullable Object of(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        } else if (value instanceof Float number) {
            return number.doubleValue();
        } else if (value instanceof CharSequence text) {
            return ByteBuffer.wrap(text.toString().getBytes(UTF_8));
        } else if (value instanceof ByteBuffer bytes) {
            return ByteBuffer.wrap(ByteBuffers.toByteArray(bytes).clone());
        } else if (value instanceof UUID id) {
            return ByteBuffer.wrap(UUIDUtil.convert(id));
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes.clone()) : value;
    }

    /** From a Parquet leaf's physical value. */
    static @Nullable Object of(LeafType type, @Nullable Object stored) {
        if (stored == null) {
            return null;
        } else if (type.kind() == LeafType.Kind.DECIMAL || type.kind() == LeafType.Kind.VARYING_DECIMAL) {
            return type.decimal(stored);
        } else if (type.isTimestamp() && type.kind() != LeafType.Kind.NANOS) {
            return type.micros(stored);
        }
        return stored instanceof Binary bytes ? ByteBuffer.wrap(bytes.getBytes()) : of(stored);
    }

    /** Passes the values of some fields in each row of a file. {@code constants} stand in where they have the ID. */
    static void read(
            Footer footer,
            List<Integer> ids,
            Map<Integer, @Nullable Object> constants,
            Consumer<List<@Nullable Object>> action) {
        List<List<String>> paths = new ArrayList<>();
        for (int id : ids) {
            FileField leaf = footer.field(id);
            if (leaf != null && !constants.containsKey(id)) {
                if (leaf.shape() != FileField.Shape.PRIMITIVE) {
                    throw ReverseErrors.contradicts(
                            footer.file().location(), "a delete has " + leaf.name() + " as its key, which is nested");
                }
                paths.add(leaf.path());
            }
        }
        FileField projection = narrow(footer.file().root(), paths);
        List<Function<Object[], @Nullable Object>> getters = new ArrayList<>();
        for (int id : ids) {
            FileField leaf = footer.field(id);
            Object constant = of(constants.get(id));
            getters.add(leaf == null || constants.containsKey(id) ? record -> constant : getter(projection, leaf));
        }
        Consumer<Object[]> each = record -> {
            List<@Nullable Object> key = new ArrayList<>(getters.size());
            for (Function<Object[], @Nullable Object> getter : getters) {
                key.add(getter.apply(record));
            }
            action.accept(key);
        };
        if (paths.isEmpty()) {
            for (long left = footer.file().rowCount(); left > 0; left--) {
                each.accept(new Object[0]);
            }
        } else {
            footer.file().forEachRecord(projection, record -> {
                each.accept(record);
                return true;
            });
        }
    }

    /** The same of a delete file, which may also be Avro. {@code schema} has the fields. */
    static void read(
            ObjectStore store,
            @Nullable NameMapping mapping,
            Deletes.Delete delete,
            Schema schema,
            List<Integer> ids,
            Consumer<List<@Nullable Object>> action) {
        if (delete.format() == FileFormat.PARQUET) {
            Footer footer = new Footer(ParquetFile.open(store, delete.file(), delete.size()), mapping);
            read(footer, ids, Map.of(), action);
            return;
        } else if (delete.format() != FileFormat.AVRO) {
            throw ReverseErrors.file(
                    delete.file(),
                    "holds deletes as " + delete.format() + ", which Firth does not read",
                    ReverseErrors.REWRITE);
        }
        Manifests.requireWhole(store, delete.file(), delete.size());
        try (CloseableIterable<StructLike> rows = InternalData.read(
                        FileFormat.AVRO,
                        new StoreFileIO(store).newInputFile(delete.file().toString()))
                .project(schema)
                .build()) {
            for (StructLike row : rows) {
                List<@Nullable Object> values = new ArrayList<>();
                ids.forEach(id -> values.add(of(schema.accessorForField(id).get(row))));
                action.accept(values);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileField narrow(FileField struct, List<List<String>> paths) {
        List<FileField> kept = new ArrayList<>();
        for (FileField child : struct.children()) {
            int depth = child.path().size();
            if (paths.stream()
                    .anyMatch(path ->
                            path.size() >= depth && path.subList(0, depth).equals(child.path()))) {
                kept.add(child.shape() == FileField.Shape.STRUCT ? narrow(child, paths) : child);
            }
        }
        return struct.with(kept);
    }

    private static Function<Object[], @Nullable Object> getter(FileField projection, FileField leaf) {
        int[] positions = new int[leaf.path().size()];
        FileField struct = projection;
        for (int i = 0; i < positions.length; i++) {
            positions[i] = struct.indexOf(leaf.path().get(i));
            struct = struct.children().get(positions[i]);
        }
        LeafType type = LeafType.of(leaf);
        return record -> {
            Object value = record;
            for (int i = 0; i < positions.length && value != null; i++) {
                value = ((Object[]) value)[positions[i]];
            }
            return of(type, value);
        };
    }
}
