package dev.firth.copy.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.Storage;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A setting takes effect as its flag does, or the check refuses it. */
class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            copy: {source: /a, sink: /b, files: "@{parameters.none}"}      | files
            copy: {source: /a, sink: /b, columns: []}                      | columns
            copy: {source: /a, sink: /b, mode: delete, key: id, where: {}} | where
            copy: {source: /a, sink: /b, partition-zone: ""}               | partition-zone
            compare: {left: /a, right: /b, left-at: "@{null}"}             | left-at
            lookup: {source: /a, at: ""}                                   | at
            """)
    void aChoiceThatComesOutEmptyIsNotTakenForAbsent(String step, String key) {
        assertThatThrownBy(() -> isRepeatable(step)).hasMessageContaining(key + " has no value");
    }

    @Test
    void anEmptyListOfChangesChangesNothing() {
        assertThat(isRepeatable("copy: {source: /a, sink: /b, exclude: [], map: {}, cast: '@{parameters.none}'}"))
                .isTrue();
    }

    @Test
    void anEmptyPinIsKeptForItsTableToRefuse() {
        assertThat(SavedComparison.read("/a", "/b", Map.of("left-at", ""), reach())
                        .left()
                        .options()
                        .at())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/shop?password=hunter2",
                "postgresql://ann:hunter2@127.0.0.1/shop",
                "delta:s3://key:hunter2@lake/orders",
                "abfss://lake@account.dfs.core.windows.net/orders?sig=hunter2"
            })
    void anAddressWithAPasswordFailsTheCheck(String address) {
        assertThatThrownBy(() -> SavedComparison.read(address, "/b", Map.of(), reach()))
                .hasMessageStartingWith("left: ")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> isRepeatable("copy: {source: /a, sink: '" + address + "'}"))
                .hasMessageContaining("copy.sink: ")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void parametersThatDifferOnlyInCaseAreRefused() {
        String steps = "steps: {s: {lookup: {source: /a}}}";

        assertThatThrownBy(() -> YamlPipeline.parse("p", "parameters: {day: a}\n" + steps)
                        .check(reach().parameters(Map.of("day", "1", "DAY", "2"))))
                .hasMessageContaining("given twice");
        assertThatThrownBy(() -> YamlPipeline.parse("p", "parameters: {day: a, DAY: b}\n" + steps)
                        .check(reach()))
                .hasMessageContaining("declared twice");
    }

    private static boolean isRepeatable(String step) {
        return YamlPipeline.parse("p", "parameters: {none: []}\nsteps: {s: {" + step + "}}")
                .isRepeatable(reach());
    }

    private static RunOptions reach() {
        return new RunOptions(Storage.local());
    }
}
