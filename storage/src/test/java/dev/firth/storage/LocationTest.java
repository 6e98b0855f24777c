package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
    @ParameterizedTest
    @CsvSource({
        "s3a://lake/a//b/, s3://lake/a/b",
        "S3N://lake/a/./b/../c, s3://lake/a/c",
        "s3://lake, s3://lake/",
        "s3://lake/../../x, s3://lake/x",
        "gs://lake/a%20b/c d+e, gs://lake/a%20b/c d+e",
        "gs://lake/.hidden/..x, gs://lake/.hidden/..x",
        "wasbs://box@acct.blob.core.windows.net/t, abfss://box@acct.dfs.core.windows.net/t",
        "abfs://box@acct.dfs.core.windows.net/t, abfss://box@acct.dfs.core.windows.net/t",
        "file:/data/t, file:///data/t",
        "file://localhost/data/t, file:///data/t",
        "/data/at=12:30/t, file:///data/at=12:30/t"
    })
    void hasOneSpelling(String text, String spelling) {
        assertThat(Location.parse(text)).hasToString(spelling).isEqualTo(Location.parse(spelling));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hdfs://node/t",
                "file://host/t",
                "s3:///t",
                "s3://id:hunter2@lake/t",
                "s3://id:hunter2/more@lake/t",
                "abfss://acct.dfs.core.windows.net/t",
                "abfss://box@acct.dfs.core.windows.net/t?sv=1&sig=hunter2",
                "https://user:hunter2@host/t"
            })
    void refusesWithoutEchoing(String text) {
        FirthException refusal = assertFails(ErrorCode.INVALID_LOCATION, () -> Location.parse(text));
        assertThat(Failures.everythingIn(refusal)).doesNotContain("hunter2");
    }

    @Test
    void aRelativePathStartsAtTheWorkingDirectory() {
        assertThat(Location.parse("a/b").toPath()).isEqualTo(Path.of("a/b").toAbsolutePath());
        assertThat(Location.hasScheme("part:1.parquet")).isFalse();
        assertThat(Location.hasScheme("s3://lake/x")).isTrue();
    }

    @Test
    void containmentGoesByWholeSegments() {
        Location table = Location.parse("s3://lake/table");
        assertThat(List.of(table, table.resolve("a/../b"))).allMatch(inside -> inside.isWithin(table));
        assertThat(table.isWithin(table.parent())).isTrue();
        assertThat(List.of(
                        table.resolve("../other"),
                        Location.parse("s3://lake/table2"),
                        Location.parse("s3://pond/table"),
                        Location.parse("gs://lake/table")))
                .noneMatch(outside -> outside.isWithin(table));
    }

    @Test
    void aRootIsItsOwnParent() {
        Location file = Location.parse("s3://lake/a/b");
        assertThat(file.name()).isEqualTo("b");
        assertThat(file.parent().parent().parent()).hasToString("s3://lake/");
    }

    @Test
    void thePathBelowAFolderHasNoLeadingSlash() {
        Location file = Location.parse("s3://bucket/a/b/c");
        assertThat(file.below(Location.parse("s3://bucket"))).isEqualTo("a/b/c");
        assertThat(file.below(Location.parse("s3://bucket/a"))).isEqualTo("b/c");
        assertThat(file.below(file)).isEmpty();
    }
}
