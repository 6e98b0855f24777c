package dev.firth.rows.address;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.parquet;
import static dev.firth.rows.lake.Reading.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Connection;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import dev.firth.storage.StoreFileIO;
import dev.firth.storage.servers.S3Server;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesTest {
    @TempDir
    Path folder;

    @Test
    void detectsEachFormat() throws IOException {
        writeEachFormat();
        Files.copy(folder.resolve("parquet/a.parquet"), folder.resolve("unnamed"));
        for (String format : List.of("delta", "iceberg", "parquet", "csv", "json")) {
            Path path = folder.resolve(format);
            for (Object address : List.of(path, path + "/", path.toUri(), format + ":" + path)) {
                assertThat(open(address).format()).isEqualTo(format);
                assertRows(open(address), ids(1), address);
            }
        }
        assertRows(open(folder.resolve("unnamed")), ids(1), "by content");
    }

    @Test
    void aFolderThatIsBothIsDeltaUnlessToldOtherwise() {
        DeltaTable.create(folder, "id long").append(ids(1));
        IcebergTable.ofIds(folder.resolve("_iceberg"), 2).append(ids(2));
        assertRows(open("iceberg:" + folder), ids(2), "in the mirror's place");
        IcebergTable.ofIds(folder, 2).append(ids(3));
        assertRows(open(folder), ids(1), "Delta");
        assertRows(open("iceberg:" + folder), ids(3), "Iceberg");
        assertThat(Tables.identify("iceberg:" + folder + "/metadata/v2.metadata.json"))
                .isEqualTo(Tables.identify(folder.toUri().toString()));
    }

    @Test
    void refusesWhatIsNoTable() throws IOException {
        Path file = parquet(folder.resolve("p/a.parquet"), 1);
        Path picture = Files.write(folder.resolve("picture"), new byte[] {(byte) 0x89, 'P', 'N', 'G', 0, 0, 1, 2, 0});
        Path broken = Files.writeString(folder.resolve("v1.metadata.json"), "{");
        assertRefused(ErrorCode.NOT_A_TABLE, "nothing", () -> open(folder.resolve("nothing")));
        assertRefused(ErrorCode.NOT_A_TABLE, "iceberg", () -> open("iceberg:" + file));
        assertRefused(ErrorCode.NOT_A_TABLE, "iceberg", () -> open(folder.resolve("v9.metadata.json")));
        assertRefused(ErrorCode.NOT_A_TABLE, "picture", () -> open(picture));
        assertRefused(ErrorCode.NOT_A_DELTA_TABLE, "/p", () -> open("delta:" + file.getParent()));
        assertRefused(ErrorCode.CORRUPT_FILE, "picture", () -> open("parquet:" + picture));
        assertRefused(ErrorCode.CORRUPT_FILE, "v1.metadata.json", () -> open(broken));
        assertRefused(ErrorCode.USAGE, "A pin", () -> open(file, 1));
        assertRefused(ErrorCode.USAGE, "JDBC", () -> open("jdbc:h2:mem:"));
        assertRefused(ErrorCode.INVALID_LOCATION, "", () -> open("parquet:"));
        assertRefused(ErrorCode.INVALID_CONNECTION, "lake", () -> open("conn:lake/t"));
    }

    @Test
    void aConnectionReadsEachFormatBelowItsRoot() throws IOException {
        writeEachFormat();
        for (String format : List.of("delta", "iceberg", "parquet", "csv", "json")) {
            assertThat(below(folder, format)).isEqualTo(ids(1));
            assertThat(below(folder.resolve(format), "")).isEqualTo(ids(1));
        }
    }

    @Test
    void nothingLeadsOutOfAConnectionsRoot() throws IOException {
        Path root = Files.createDirectory(folder.resolve("root"));
        Path outside = parquet(folder.resolve("root-two/a.parquet"), 1);
        DeltaTable.create(root.resolve("delta"), "id long")
                .commitRaw("{\"add\":{\"path\":\"../../root-two/a.parquet\",\"partitionValues\":{},\"size\":"
                        + Files.size(outside) + ",\"modificationTime\":1,\"dataChange\":true}}");
        IcebergTable.ofIds(root.resolve("iceberg"), 2).register(outside, FileFormat.PARQUET, 1);
        IcebergTable.ofIds(folder.resolve("elsewhere"), 2).append(ids(1));
        Files.copy(folder.resolve("elsewhere/metadata/v2.metadata.json"), root.resolve("v2.metadata.json"));
        Files.createSymbolicLink(root.resolve("link"), outside.getParent());
        Files.createSymbolicLink(parquet(root.resolve("files/a.parquet"), 2).resolveSibling("b.parquet"), outside);

        DeltaTable moved = DeltaTable.create(folder.resolve("moved"), "id long");
        moved.options().vectors(WriteOptions.VectorStorage.ABSOLUTE);
        moved.append(ids(1, 2));
        moved.deleteByVector(row -> row.getLong("id") == 2);
        for (Path file : Reading.files(moved.root(), ".*\\.(json|parquet)")) {
            Path copy = root.resolve(folder.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }

        assertRows(open(root.resolve("moved")), ids(1), "with no boundary");
        assertRows(open(root.resolve("delta")), ids(1), "with no boundary");
        for (String path : List.of("../root-two", "delta", "iceberg", "v2.metadata.json", "link", "files", "moved")) {
            assertRefused(ErrorCode.OUTSIDE_ROOT, "", () -> below(root, path));
        }
    }

    @Test
    void readsEachFormatFromABucket() throws IOException {
        writeEachFormat();
        Location bucket = S3Server.shared().newBucket();
        try (ObjectStore store = Storage.open(S3Server.shared().settings(), null, Map.of());
                Tables tables = new Tables(store)) {
            IcebergTable.withDeletes(bucket.resolve("iceberg").toString(), new StoreFileIO(store));
            for (Path file : Reading.files(folder, ".*")) {
                if (!file.startsWith(folder.resolve("iceberg"))) {
                    store.upload(bucket.resolve(folder.relativize(file).toString()), file);
                }
            }
            for (String format : List.of("delta", "iceberg", "parquet", "csv", "json")) {
                assertRows(tables.open(bucket.resolve(format).toString(), ReadOptions.DEFAULTS), ids(1), format);
            }
            assertThat(tables.isRemote()).isTrue();

            store.put(bucket.resolve("parquet/z.parquet"), "PAR1".getBytes(UTF_8));
            assertRefused(
                    ErrorCode.CORRUPT_FILE,
                    "z.parquet",
                    () -> tables.open(bucket.resolve("parquet").toString(), ReadOptions.DEFAULTS));
        }
    }

    /** Each has the one row 1. */
    private void writeEachFormat() throws IOException {
        DeltaTable delta = DeltaTable.create(folder.resolve("delta"), "id long");
        delta.append(ids(1, 2));
        delta.deleteByVector(row -> row.getLong("id") == 2);
        IcebergTable.ofIds(folder.resolve("iceberg"), 2).append(ids(1));
        parquet(folder.resolve("parquet/a.parquet"), 1);
        parquet(folder.resolve("parquet/b.parquet"));
        Files.writeString(Files.createDirectory(folder.resolve("csv")).resolve("a.csv"), "id\n1\n");
        Files.writeString(Files.createDirectory(folder.resolve("json")).resolve("a.json"), "{\"id\":1}\n");
    }

    private static List<Row> below(Path root, String path) {
        Connection connection = new Connection("lake", "storage", Map.of("root", new Secret(root.toString())));
        try (Tables tables = new Tables(Storage.local(), name -> connection)) {
            return rows(tables.open("conn:lake/" + path, ReadOptions.DEFAULTS));
        }
    }
}
