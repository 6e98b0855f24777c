package dev.firth.rows.lake;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reads the schemas of many Parquet files. */
final class Footers {
    /** A reader of a bucket mostly waits. */
    private static final int REQUESTS = 16;

    private Footers() {}

    /** Each as a struct, in the order of the files. Of several failures, that of the first file is thrown. */
    static List<ColumnType> schemas(ObjectStore store, List<ObjectInfo> files) {
        Map<ColumnType, ColumnType> distinct = new ConcurrentHashMap<>();
        ExecutorService readers = Executors.newFixedThreadPool(REQUESTS, Threads.daemons("firth-footers"));
        try {
            List<CompletableFuture<ColumnType>> pending = new ArrayList<>();
            for (ObjectInfo file : files) {
                pending.add(CompletableFuture.supplyAsync(
                        () -> distinct.computeIfAbsent(schema(store, file), first -> first),
                        file.location().isLocal() ? Runnable::run : readers));
            }
            return pending.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            Threads.rethrow(e.getCause());
            throw e;
        } finally {
            readers.shutdownNow();
        }
    }

    private static ColumnType schema(ObjectStore store, ObjectInfo file) {
        ColumnType schema = StoredTypes.of(
                ParquetFile.open(store, file.location(), file.size()).root());
        requireDistinctNames(file.location(), "", schema);
        return schema;
    }

    private static void requireDistinctNames(Location file, String prefix, ColumnType type) {
        Set<String> seen = new HashSet<>();
        for (Column field : type.children()) {
            if (!seen.add(field.name())) {
                throw LakeErrors.repeatedColumn(file, prefix + field.name());
            }
            requireDistinctNames(file, prefix + field.name() + ".", field.type());
        }
    }
}
