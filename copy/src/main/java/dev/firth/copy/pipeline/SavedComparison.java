package dev.firth.copy.pipeline;

import dev.firth.parity.CompareOptions;
import dev.firth.parity.Side;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A comparison that was saved with the keys of a pipeline's step, in which nothing is an expression. */
public record SavedComparison(Side left, Side right, CompareOptions options) {
    private static final String HINT = "The options are the long flags of firth compare, without their dashes";

    /**
     * Throws {@code USAGE} with all that is wrong. It connects to nothing.
     *
     * @param settings as JSON has them. One that is null counts as absent
     */
    public static SavedComparison read(String left, String right, Map<String, ?> settings, RunOptions reach) {
        Node.Place top = new Node.Place(Path.of(""), 0, "$", 0, 0);
        Problems problems = new Problems();
        Map<String, Node> fields = new LinkedHashMap<>();
        settings.forEach((key, value) -> {
            Node option = Node.of(top.below("options").below(key), value);
            if (key.equalsIgnoreCase("left") || key.equalsIgnoreCase("right")) {
                problems.add(option, "a side is no option");
            } else if (!option.isNull()) {
                fields.put(key, option);
            }
        });
        fields.put("left", Node.of(top.below("left"), left));
        fields.put("right", Node.of(top.below("right"), right));
        Node node = Node.of(top, null);
        Pipeline none =
                new Pipeline("", node, false, "", List.of(), List.of(), Set.of(), Map.of(), List.of(), List.of());
        Scope scope = new Scope(new Run(reach), none, problems, true);
        try {
            CompareWork work =
                    new YamlSteps(null, true).compare(scope.openLiteral(new Node(top, fields, null, null)), scope);
            problems.raise(HINT);
            return new SavedComparison(work.left(), work.right(), work.options());
        } catch (FirthException e) {
            throw e.code() == ErrorCode.INVALID_PIPELINE
                    ? new FirthException(ErrorCode.USAGE, e.getMessage(), HINT)
                    : e;
        }
    }
}
