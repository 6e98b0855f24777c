package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.rows.ReadOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tables that other programs wrote, in the folder {@code -Dcorpus=DIR}: each is {@code DIR/GROUP/NAME/table}, with the
 * rows of version N in {@code expected/vN.parquet} and perhaps a partition zone in {@code sync-flags}.
 */
@EnabledIfSystemProperty(named = "corpus", matches = ".+")
class CorpusTest extends CompareTestBase {
    static List<Path> tables() throws IOException {
        try (Stream<Path> all = Files.walk(Path.of(System.getProperty("corpus")).toRealPath(), 2)) {
            return all.filter(table -> Files.isDirectory(table.resolve("table"))
                            && !expected(table).isEmpty())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("tables")
    void equalsItsExpectedRowsAndItsMendedMirror(Path table) throws IOException {
        Path flags = table.resolve("sync-flags");
        ZoneId zone =
                ZoneId.of(Files.exists(flags) ? Files.readString(flags).strip().replaceAll(".*[ =]", "") : "UTC");
        Side delta = new Side(table.resolve("table").toString(), new ReadOptions(null, null, zone, Map.of(), "--read"));
        NavigableMap<Long, Location> expected = expected(table);
        Mirror.of(Storage.local(), Location.parse(delta.address()))
                .to(Location.of(folder))
                .sync(SyncOptions.defaults().mend(true).partitionZone(zone));

        expected.forEach((version, rows) -> assertThat(outcome(compare(delta.at(version.toString()), rows)))
                .as("%s", rows)
                .isEqualTo("pass_clean 0/0/0"));
        assertThat(outcome(compare(delta, folder))).isEqualTo("pass_clean 0/0/0");
        assertThat(outcome(compare(
                        folder, expected.lastEntry().getValue(), options().portableHash(true))))
                .isEqualTo("pass_clean 0/0/0");
    }

    private static NavigableMap<Long, Location> expected(Path table) {
        NavigableMap<Long, Location> files = new TreeMap<>();
        for (ObjectInfo file : Storage.local().list(Location.of(table.resolve("expected")), "")) {
            files.put(Long.parseLong(file.location().name().replaceAll("\\D", "")), file.location());
        }
        return files;
    }
}
