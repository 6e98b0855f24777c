package dev.firth.rows.lake;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeltaSourceTest {
    @TempDir
    Path root;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyReadableVersionHasTheRowsOfTheModel(int seed) {
        RandomHistory history = RandomHistory.start(root, seed);
        Map<String, List<Row>> identities = new HashMap<>();
        Map<List<String>, Version> marks = new HashMap<>();
        history.run(14, version -> {
            Source source = open(root);
            assertRows(source, version.rows(), history);
            Reading.assertIdentities(source, identities);
            marks.forEach((mark, earlier) -> {
                if (mark.get(1).equals(source.definition()) && source.isUnchangedSince(mark.get(0))) {
                    assertThat(Reading.tally(earlier.rows()))
                            .as("%s", history)
                            .isEqualTo(Reading.tally(version.rows()));
                }
            });
            marks.put(List.of(source.mark(), source.definition()), version);
        });
        for (Version version : history.table().readableVersions()) {
            assertThat(Reading.tally(rows(open(root, version.number()))))
                    .as("%s", history)
                    .isEqualTo(Reading.tally(version.rows()));
        }
    }

    @Test
    void aPinThatIsGoneOrStillToComeIsAnError() {
        DeltaTable table = DeltaTable.create(root, "id long");
        table.append(ids(1));
        Source pinned = open(root);
        table.overwrite(ids(2));
        assertRows(pinned, ids(1), "before VACUUM");
        table.vacuum();
        assertRefused(ErrorCode.MISSING_FILE, "version 1", () -> rows(pinned));
        assertRefused(
                ErrorCode.MISSING_FILE,
                "version 1",
                () -> open(root, 1).parts(List.of()).get(0).hasRows());

        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();
        assertRefused(ErrorCode.PIN_UNAVAILABLE, "1", () -> open(root, 1));
        assertRefused(ErrorCode.PIN_UNAVAILABLE, "99", () -> open(root, 99));
        assertRefused(ErrorCode.USAGE, "no Delta version", () -> open(root, "-1"));
        assertRows(open(root), ids(2), "latest");
    }

    @Test
    void aVectorThatIsMissingOrDamagedIsAnError() throws IOException {
        DeltaTable table = DeltaTable.create(root, "id long");
        table.append(ids(1, 2, 3));
        table.deleteByVector(row -> row.getLong("id") == 2);
        assertRows(open(root), ids(1, 3), "sound");
        Path vector = Reading.files(root, "deletion_vector_.*").get(0);
        byte[] content = Files.readAllBytes(vector);
        content[content.length - 6] ^= 1;
        Files.write(vector, content);
        assertRefused(ErrorCode.CORRUPT_FILE, "vector", () -> rows(root));
        Files.write(vector, Arrays.copyOf(content, 12));
        assertRefused(ErrorCode.CORRUPT_FILE, "vector", () -> rows(root));
        Files.delete(vector);
        assertRefused(ErrorCode.MISSING_FILE, "vector", () -> rows(root));
    }

    @Test
    void upkeepLeavesATableUnchangedForAsLongAsItsLogShowsIt() {
        DeltaTable table = DeltaTable.create(root, "id long");
        table.append(ids(1));
        table.append(ids(2));
        String mark = open(root).mark();
        table.compact();
        table.vacuum();
        table.setProperty("a", "b");
        table.checkpoint(Checkpoint.CLASSIC);
        assertThat(open(root).isUnchangedSince(mark)).isTrue();
        assertThat(open(root, 1).isUnchangedSince(mark)).isFalse();

        String later = open(root).mark();
        table.cleanLog();
        assertThat(open(root).isUnchangedSince(mark)).isFalse();
        assertThat(open(root).isUnchangedSince(later)).isTrue();
        table.deleteByVector(row -> row.getLong("id") == 2);
        table.compact();
        assertThat(open(root).isUnchangedSince(later)).isFalse();
        assertThat(open(root).isUnchangedSince("no mark")).isFalse();
    }

    @Test
    void aTableThatWasMadeAgainHasChanged() throws IOException {
        Path place = root.resolve("table");
        DeltaTable.create(place, "id long").append(ids(1));
        String mark = open(place).mark();
        Files.move(place, root.resolve("dropped"));
        DeltaTable.create(place, "id long").append(ids(2));
        assertThat(open(place).isUnchangedSince(mark)).isFalse();
    }

    /** A compacted log marks its actions as changing no data, whatever its commits did. */
    @Test
    void commitsThatSurviveOnlyInACompactedLogCountAsAChange() throws IOException {
        DeltaTable table = DeltaTable.create(root, "id long");
        String mark = open(root).mark();
        table.append(ids(1));
        table.append(ids(2));
        table.setProperty("a", "b");
        Files.writeString(
                root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.%020d.compacted.json", 1, 2)),
                (Files.readString(table.commitFile(1)) + "\n" + Files.readString(table.commitFile(2)))
                        .replace("\"dataChange\":true", "\"dataChange\":false"));
        Files.delete(table.commitFile(1));
        assertRows(open(root), ids(1, 2), "compacted");
        assertThat(open(root).isUnchangedSince(mark)).isFalse();
    }
}
