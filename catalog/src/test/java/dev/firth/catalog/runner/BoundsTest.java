package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BoundsTest {
    private static final String LARGE = "é".repeat(300_000);

    @Test
    void differencesAreLeftOutWholeAndCountsStay() {
        Map<String, Object> result = bounded(Json.object(
                "changed",
                4L,
                "differences",
                List.of(LARGE, LARGE, LARGE + LARGE, "small"),
                "warnings",
                List.of("old")));

        assertThat(result).containsEntry("changed", 4L).containsEntry("differences", List.of(LARGE, "small"));
        assertThat((List<?>) result.get("warnings")).hasSize(2);
    }

    @Test
    void stepsLoseOnlyTheirLargeOutputs() {
        Map<String, Object> result = bounded(Json.object(
                "steps",
                List.of(Json.object("name", "a", "output", LARGE + LARGE), Json.object("name", "b", "output", 1L))));

        assertThat(Json.write(result.get("steps")))
                .isEqualTo("[{\"name\":\"a\",\"output\":null},{\"name\":\"b\",\"output\":1}]");
    }

    @Test
    void aSummaryIsOneShortLine() {
        Outcome outcome =
                new Outcome(DisplayStatus.ERROR, "a\n  b " + "😀".repeat(400), false, null, null, null, Map.of());

        assertThat(outcome.summary()).startsWith("a b 😀").endsWith("😀…").hasSizeLessThanOrEqualTo(300);
    }

    private static Map<String, Object> bounded(Map<String, Object> whole) {
        Map<String, Object> result = Bounds.result(whole);
        assertThat(Json.write(result).getBytes(UTF_8).length).isLessThanOrEqualTo(Bounds.RESULT_BYTES);
        return result;
    }
}
