package dev.firth.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.Location;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogPathsTest {
    private static final Location TABLE = Location.parse("s3://lake/100%25 t");

    @ParameterizedTest
    @CsvSource({
        "p=a%253Ab/f,          s3://lake/100%25 t/p=a%3Ab/f",
        "a+b%20%C3%A9,         s3://lake/100%25 t/a+b é",
        "./x/../f,             s3://lake/100%25 t/f",
        "/other/f,             s3://lake/other/f",
        "s3a://clone/a%20b/f,  s3://clone/a b/f"
    })
    void aPathIsDecodedOnceAndTheRootNever(String path, String location) {
        assertThat(LogPaths.resolve(TABLE, path)).hasToString(location);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "50%", "a%2", "a%zz"})
    void aPathThatIsNoUriIsMalformed(String path) {
        assertThatThrownBy(() -> LogPaths.resolve(TABLE, path)).isInstanceOf(MalformedAction.class);
    }

    @Test
    void aMountIsRefusedByName() {
        assertThatThrownBy(() -> LogPaths.resolve(TABLE, "dbfs:/mnt/f")).hasMessageContaining("dbfs:");
    }

    @Test
    void keysAreStoredAndSoStayMurmurHash3() {
        assertThat(FileKey.of("hello")).hasToString("cbd8a7b341bd9b025b1e906a48ae1d19");
    }
}
