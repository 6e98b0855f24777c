package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TimeText;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Filter;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTest extends MirrorTestBase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    string        | ``                              | null
                    string        | ` a+b %2F `                     | ` a+b %2F `
                    string        | __HIVE_DEFAULT_PARTITION__      | __HIVE_DEFAULT_PARTITION__
                    int           | __HIVE_DEFAULT_PARTITION__      | null
                    int           | +007                            | 7
                    boolean       | TRUE                            | true
                    float         | 0.1                             | 0.1
                    double        | -0.0                            | -0.0
                    double        | -inf                            | -Infinity
                    double        | NaN                             | NaN
                    decimal(38,2) | -1E+3                           | -1000.00
                    decimal(4,4)  | 0                               | 0.0000
                    date          | 1582-10-10                      | 1582-10-10
                    timestamp     | 2024-03-01T00:00:00.000001Z     | 2024-03-01T00:00:00.000001Z
                    timestamp     | 2024-03-01 05:30:00+05:30       | 2024-03-01T00:00:00Z
                    timestamp     | 1969-12-31 23:59:59.5           | 1969-12-31T23:59:59.500Z
                    timestamp_ntz | 2024-03-10 02:30:00             | 2024-03-10T02:30
                    timestamp_ntz | 2024-03-10                      | 2024-03-10T00:00
                    """)
    void textBecomesTheValueThatDeltaReads(String type, String text, String expected) throws IOException {
        assertThat(String.valueOf(
                        read(sync(partitioned(type, text))).rows().get(0).get("p")))
                .isEqualTo(expected);
    }

    @Test
    void aTimestampWithNoZoneWarnsUntilTheZoneIsNamed() throws IOException {
        DeltaTable table = partitioned("timestamp", "2024-07-01 12:00:00");

        assertThat(sync(table).warnings()).singleElement().asString().contains("--partition-zone");
        SyncReport report = sync(table, DEFAULTS.partitionZone(ZoneId.of("America/Los_Angeles")));

        assertThat(read(report).rows().get(0).get("p")).isEqualTo(Instant.parse("2024-07-01T19:00:00Z"));
        assertThat(report.warnings()).noneMatch(warning -> warning.contains("--partition-zone"));
        assertThat(sync(table).published()).as("the zone is remembered").isFalse();
    }

    @Test
    void anEmptyStringWarnsThatReadersDisagree() throws IOException {
        assertThat(sync(partitioned("string", "")).warnings())
                .singleElement()
                .asString()
                .contains("read as null");
    }

    @Test
    void aNaNPartitionIsNotPrunedWithItsManifest() {
        DeltaTable table = builder("id long, p double")
                .partitionBy("p")
                .create(Row.of("id", 1L, "p", 1.0), Row.of("id", 2L, "p", Double.NaN));

        assertThat(read(sync(table))
                        .where(Filter.of("p", Filter.Operator.GT, 5.0))
                        .plannedFiles())
                .isEqualTo(1);
    }

    @Test
    void everyDayOfFourCenturiesParsesAsJavaTimeDoes() {
        TimeText time = new TimeText();
        for (long day = -719_900; day < -719_900 + 146_097; day++) {
            byte[] text = LocalDate.ofEpochDay(day).toString().getBytes(StandardCharsets.US_ASCII);
            if (!time.parse(text, 0, text.length) || time.day() != day) {
                throw new AssertionError(LocalDate.ofEpochDay(day) + " parsed as day " + time.day());
            }
        }
    }

    private DeltaTable partitioned(String type, String text) throws IOException {
        DeltaTable table = builder("id long, p " + type).partitionBy("p").create();
        table.options().partitionColumnsInFiles(false);
        table.append(Row.of("id", 1L, "p", null));
        edit(table.commitFile(1), log -> log.replace("{\"p\":null}", "{\"p\":" + Json.write(text) + "}"));
        return table;
    }
}
