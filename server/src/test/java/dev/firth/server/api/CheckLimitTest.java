package dev.firth.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.Json;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CheckLimitTest {
    @Test
    void aCheckThatNeverEndsFailsAndOnlySoManyPileUp() {
        TimedChecks checks = new TimedChecks(Duration.ofMillis(1), 1);
        CompletableFuture<Map<String, ?>> never = new CompletableFuture<>();
        CompletableFuture<Boolean> started = new CompletableFuture<>();

        Map<String, ?> report = checks.run(() -> {
            started.complete(true);
            return never.join();
        });

        started.join();
        assertThat(Json.write(report)).startsWith("{\"status\":\"failed\"").contains("no answer");
        assertThatThrownBy(() -> checks.run(Map::of)).hasMessageContaining("checks are running");
        never.complete(Map.of());
    }
}
