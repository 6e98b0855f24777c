package dev.firth.formats.delta;

import static dev.firth.formats.delta.TreeSettings.Mode.LOG;
import static dev.firth.formats.delta.TreeSettings.Mode.NATIVE;
import static dev.firth.formats.delta.TreeTable.change;
import static dev.firth.formats.delta.TreeTable.commit;
import static dev.firth.formats.delta.TreeTable.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.tree.Dialect;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that the Delta side of a tree table may have, whoever wrote it. */
class TreeLogTest {
    private static final MessageType ROWS = MessageTypeParser.parseMessageType("""
            message checkpoint {
              optional group checkpointMetadata { optional int64 version; }
              optional group contentRoot { optional binary path (STRING); optional int64 sizeInBytes; optional int64 version; }
              optional group protocol { optional int32 minReaderVersion; optional int32 minWriterVersion;
                optional group readerFeatures $LIST optional group writerFeatures $LIST }
              optional group metaData { optional binary id (STRING); optional binary schemaString (STRING);
                optional group partitionColumns $LIST optional group configuration $MAP }
              optional group txn { optional binary appId (STRING); optional int64 version; }
              optional group domainMetadata { optional binary domain (STRING); optional binary configuration (STRING); }
              optional group sidecar { optional binary type (STRING); optional binary path (STRING); optional int64 sizeInBytes; }
              optional group add { optional binary path (STRING); optional int64 size; optional binary stats (STRING);
                optional group partitionValues $MAP optional int64 baseRowId; optional int64 defaultRowCommitVersion; }
              optional group remove { optional binary path (STRING); }
            }""".replace(
                    "$MAP",
                    "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }")
            .replace("$LIST", "(LIST) { repeated group list { optional binary element (STRING); } }"));

    @TempDir
    Path folder;

    private TreeTable table;

    private void create(TreeSettings settings) {
        table = new TreeTable(folder.resolve("table")).create(settings, 6, TreeSettings.ROOT_FILES + "=0");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void writesItsDialectAndOpensWhereverItIsMoved(Dialect dialect) throws IOException {
        create(new TreeSettings(LOG, dialect, false));
        boolean spark = dialect == Dialect.DELTA_SPARK;
        assertThat(checkpoint(0)).isInstanceOf(spark ? Map.class : List.class);
        assertThat(Files.readString(Hint.file(table.location).toPath()))
                .contains(spark ? "\"amtCheckpoint\":{\"manifestCommitVersion\":0" : "\"checkpoint\":[");
        assertThat(table.head().protocol().readerFeatures())
                .contains(spark ? "adaptiveMetadata-preview" : "adaptiveMetadata");
        commit(change(table.begin(), null, number -> number == 2));
        Transaction update = change(table.begin(), TreeTable.vector(), number -> number == 3);
        update.writeTree(Transaction.Upkeep.FOLD);
        commit(update);
        commit(change(table.begin(), TreeTable.vector(), number -> number == 4));

        TreeTable moved = new TreeTable(Files.move(table.path, folder.resolve("else where")));
        Transaction fold = moved.begin();
        fold.writeTree(Transaction.Upkeep.FOLD);
        commit(fold);

        assertThat(moved.numbers(4)).containsExactly(0L, 1L, 3L, 4L, 5L);
        moved.snapshot(4).forEachFile(file -> {
            assertThat(file.location().isWithin(moved.location)).isTrue();
            if (file.vector() != null) {
                assertThat(file.vector().toTree(moved.location).location().parent())
                        .isEqualTo((spark && file.size() == 103 ? table : moved).location);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void opensFromTheLastTreeAndNotFromTheStart(boolean hinted) throws IOException {
        create(settings(LOG));
        for (int i = 0; i < 22; i++) {
            table.append(table.begin(), 1);
        }
        if (!hinted) {
            TreeTable.STORE.delete(Hint.file(table.location));
        }
        for (long version : new long[] {22, 12}) {
            SpyStore spy = new SpyStore();
            DeltaLog log = new DeltaLog(spy.store, table.location);
            assertThat(log.snapshot(log.listLatest(), version).tree().treeVersion())
                    .isEqualTo(version - 2);
            assertThat(spy.objects("read", "\\d.json")).isEqualTo(3);
            assertThat(spy.objects("read", ".parquet")).isZero();
        }

        for (int version = 0; version < 15; version++) {
            Files.delete(table.commitFile(version));
        }
        assertThat(table.numbers(22)).hasSize(28);
        assertThatThrownBy(() -> table.snapshot(16)).hasMessageContaining("the earliest left is 20");
    }

    @Test
    void aClassicTableCostsOneReadOfEachCommit() {
        table = new TreeTable(folder);
        TableDefinition definition = TreeTable.definition();
        table.append(
                new Transaction(
                        TreeTable.STORE,
                        table.location,
                        null,
                        WriterFeature.lowest(null, null, definition),
                        definition),
                1);
        table.append(table.begin(), 1);
        SpyStore spy = new SpyStore();
        DeltaLog log = new DeltaLog(spy.store, table.location);

        log.snapshot(log.listLatest(), 1).forEachFile(file -> {});

        assertThat(spy.calls)
                .map(call -> call.replaceAll(" .*/0*", " "))
                .containsExactlyInAnyOrder("read _last_checkpoint", "list _delta_log", "read .json", "read 1.json");
    }

    @ParameterizedTest
    @EnumSource(
            value = Dialect.class,
            names = {"DELTA_RFC", "DELTA_SPARK"})
    void theHintStandsInForACommitThatIsGone(Dialect dialect) throws IOException {
        create(new TreeSettings(LOG, dialect, false));
        table.append(table.begin(), 1);
        Files.delete(table.commitFile(0));

        assertThat(table.numbers(1)).hasSize(7);
        assertThat(table.append(table.begin(), 1).tree().tree().liveFiles()).isEqualTo(8);
    }

    @Test
    void readsTransactionsAndDomainsFromSidecarsAndKeepsThem() throws IOException {
        create(settings(NATIVE));
        List<Object> action = new ArrayList<>((List<?>) checkpoint(0));
        action.add(sidecar("txn", Map.of("appId", "stream", "version", 9L)));
        action.add(sidecar("domainMetadata", Map.of("domain", "user", "configuration", "x")));
        List<Map<?, ?>> actions = table.actions(0);
        actions.set(actions.size() - 1, Map.of("checkpoint", action));
        table.write(0, actions);

        table.append(table.begin(), 1);

        assertThat(table.head().transaction("stream")).isEqualTo(9);
        assertThat(table.head().domain("user")).isEqualTo("x");
    }

    @Test
    void readsAStandaloneCheckpoint() throws IOException {
        create(settings(LOG));
        table.append(change(table.begin(), null, number -> number == 2), 1);
        List<Map<?, ?>> rows = new ArrayList<>(List.of(
                Map.of("checkpointMetadata", Map.of("version", 1L)),
                sidecar("txn", Map.of("appId", "stream", "version", 9L))));
        ((List<?>) checkpoint(0)).subList(1, 4).forEach(action -> rows.add((Map<?, ?>) action));
        rows.addAll(table.actions(1).subList(1, 4));
        Files.write(table.commitFile(1).resolveSibling(LogListing.pad(1) + ".checkpoint.parquet"), parquet(rows));
        Files.delete(table.commitFile(0));
        TreeTable.STORE.delete(Hint.file(table.location));

        assertThat(table.numbers(1)).containsExactly(0L, 1L, 3L, 4L, 5L, 6L);
        assertThat(table.append(change(table.begin(), null, number -> number == 4), 1)
                        .tree()
                        .tree()
                        .liveFiles())
                .isEqualTo(6);
        assertThat(table.numbers(2)).containsExactly(0L, 1L, 3L, 5L, 6L, 7L);
        assertThat(table.head().transaction("stream")).isEqualTo(9);
        assertThat(table.snapshot(2).state().rowIdHighWaterMark()).isEqualTo(79);
    }

    @Test
    void anActionSupersedesItsPathHoweverItSpellsTheVectorOrWhereverItPoints() throws IOException {
        create(settings(NATIVE));
        VectorDescriptor vector = TreeTable.vector();
        commit(change(table.begin(), vector, number -> number == 4));
        Map<Long, FileEntry> files = new HashMap<>();
        table.head().forEachFile(file -> files.put(file.size() - 100, file) == null);
        Map<String, Object> again = files.get(1L).toAdd(false);
        again.put("stats", "{\"numRecords\":10,\"nullCount\":{\"id\":3}}");
        again.put(
                "backReference",
                new BackReference(table.head().tree().tree().leaves().get(0).location(), 2).toAction(table.location));
        table.write(
                2,
                List.of(
                        Map.of("commitInfo", Map.of("operation", "OPTIMIZE")),
                        Map.of("add", again),
                        Map.of(
                                "remove",
                                files.get(4L)
                                        .respelled(vector.toAbsolute(table.location))
                                        .toTreeRemove(true))));

        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);
        assertThat(CommitFiles.read(log, log.listLatest(), 2).isOrdinary()).isFalse();
        List<Long> added = new ArrayList<>();
        log.commits(log.listLatest(), 1, 2).forEachAdd(file -> added.add(file.size() - 100));
        assertThat(added).containsExactly(1L);
        assertThat(table.numbers(2)).containsExactly(0L, 1L, 2L, 3L, 5L);
        table.append(table.begin(), 0);
        assertThat(table.numbers(3)).containsExactly(0L, 1L, 2L, 3L, 5L);
        table.head()
                .forEachFile(
                        file -> file.size() != 101 || assertThat(file.stats()).isEqualTo(again.get("stats")) != null);
    }

    @Test
    void changesAreUnavailableOnceTheEarlierTreeHasExpired() {
        create(settings(NATIVE));
        table.append(table.begin(), 300);
        TreeTable.STORE.delete(table.snapshot(0).tree().root().location());
        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);

        assertThat(CommitFiles.read(log, log.listLatest(), 1)).isNull();
        assertThatThrownBy(() -> log.commits(log.listLatest(), 1, 1)).hasMessageContaining("only by its tree");
        assertThat(log.checkpointAtOrAfter(log.listLatest(), 1)).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            revision":"1"                | revision":"2"                | revision 2
            dialect":"delta-rfc"         | dialect":"delta-5"           | dialect delta-5
            "contentRoot":               | "otherRoot":                 | exactly one contentRoot
            Metadata":{"version":0}      | Metadata":{"version":5}      | of version 5
            "sizeInBytes":               | "bytes":                     | contentRoot.sizeInBytes is missing
            -root.parquet                | -gone.parquet                | -gone.parquet does not exist
            ]}},{"metaData               | ]}},{"sidecar":{"path":3}},{"metaData | sidecar.path is not text
            """)
    void refusesWhatItCannotRead(String text, String replacement, String message) throws IOException {
        create(settings(LOG));
        Files.writeString(
                table.commitFile(0), Files.readString(table.commitFile(0)).replace(text, replacement));

        assertThatThrownBy(() -> table.numbers(0))
                .isInstanceOf(FirthException.class)
                .hasMessageContaining(message);
        assertThatThrownBy(() -> commit(change(table.begin(), null, number -> true)))
                .isInstanceOf(FirthException.class)
                .hasMessageContaining(message);
    }

    private Object checkpoint(long version) throws IOException {
        List<Map<?, ?>> actions = table.actions(version);
        return actions.get(actions.size() - 1).get("checkpoint");
    }

    private Map<?, ?> sidecar(String kind, Map<?, ?> action) throws IOException {
        byte[] content = parquet(List.of(Map.of(kind, action)));
        TreeTable.STORE.put(table.location.resolve("_delta_log/_sidecars/" + kind + ".parquet"), content);
        return Map.of("sidecar", Map.of("type", kind, "path", kind + ".parquet", "sizeInBytes", (long) content.length));
    }

    private byte[] parquet(List<Map<?, ?>> rows) throws IOException {
        Path file = folder.resolve(UUID.randomUUID() + ".parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(ROWS)
                .build()) {
            for (Map<?, ?> row : rows) {
                Group group = new SimpleGroup(ROWS);
                row.forEach((kind, action) -> CheckpointWriter.set(group, (String) kind, action));
                writer.write(group);
            }
        }
        return Files.readAllBytes(file);
    }
}
