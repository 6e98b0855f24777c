package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollerTest {
    @Test
    void failuresDoubleThePauseUpToALimit() {
        assertThat(IntStream.of(0, 1, 3, 99)
                        .mapToObj(failures ->
                                Poller.pause(Duration.ofSeconds(30), failures).toSeconds()))
                .containsExactly(30L, 60L, 240L, 600L);
        assertThat(Poller.pause(Duration.ofHours(1), 5)).hasHours(1);
    }
}
