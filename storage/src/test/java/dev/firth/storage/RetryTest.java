package dev.firth.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest {
    @ParameterizedTest
    @CsvSource({"1, 100", "2, 200", "5, 1600", "9, 20000", "99, 20000"})
    void waitsDoubleUpToACapAndVary(int attemptsMade, long most) {
        Retry retry = new Retry(100, 100);
        assertThat(Stream.generate(() -> retry.delayMillis(attemptsMade))
                        .limit(200)
                        .distinct())
                .hasSizeGreaterThan(1)
                .allMatch(delay -> delay >= most / 2 && delay <= most);
    }
}
