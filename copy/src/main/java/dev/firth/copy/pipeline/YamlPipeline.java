package dev.firth.copy.pipeline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a pipeline in Firth's YAML. */
public final class YamlPipeline {
    private static final List<String> KINDS = List.of("copy", "compare", "lookup", "script");
    private static final Duration PAUSE = Duration.ofSeconds(30);

    private YamlPipeline() {}

    public static Pipeline read(Path file) {
        return read(
                YamlDocument.read(file),
                String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", ""),
                new YamlSteps(Objects.requireNonNull(file.toAbsolutePath().getParent()), false));
    }

    /** One that is in no file, and so can have no relative path. The name holds unless it gives one itself. */
    public static Pipeline parse(String name, String text) {
        return read(
                YamlDocument.read(Path.of("definition"), text.replaceFirst("^\uFEFF+", "")),
                name,
                new YamlSteps(null, false));
    }

    private static Pipeline read(Node root, String usualName, YamlSteps settings) {
        Problems problems = new Problems();
        Reading reading = new Reading(problems);
        Props top = reading.open(root).ignore("description");
        top.keys().stream().filter(key -> key.startsWith("x-")).forEach(top::ignore);
        if (top.count("version", 1) != 1) {
            throw Problems.refusal(top.raw("version") + ": this Firth reads only version 1", "Use a newer Firth");
        }
        String name = top.text("name", usualName);
        List<Parameter> parameters = new ArrayList<>();
        Props declared = top.child("parameters");
        declared.keys().forEach(key -> parameters.add(parameter(key, declared.raw(key), reading)));
        List<Step> steps = new ArrayList<>();
        Node listed = top.raw("steps");
        listed.entries().forEach((key, step) -> steps.add(step(key, step, settings, reading)));
        listed.list().forEach(step -> steps.add(step(step.get("name").text(), step, settings, reading)));
        if (steps.isEmpty()) {
            problems.add(listed, "there are no steps");
        }
        reading.finish();
        return new Pipeline(
                name, root, false, "firth", parameters, List.of(), Set.of(), Map.of(), steps, problems.list());
    }

    /** A scalar is the default of a text. */
    private static Parameter parameter(String name, Node node, Reading reading) {
        if (node.fields() == null) {
            return new Parameter(
                    name, node.items() == null ? Parameter.Type.STRING : Parameter.Type.ARRAY, node.plain(), node);
        }
        Props props = reading.open(node).ignore("description");
        String[] types = Stream.of(Parameter.Type.values())
                .map(type -> type.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return new Parameter(
                name,
                Parameter.Type.valueOf(props.choice("type", types).toUpperCase(Locale.ROOT)),
                props.value("default"),
                node);
    }

    private static Step step(String name, Node node, YamlSteps settings, Reading reading) {
        if (name.isBlank()) {
            reading.problems.add(node, "the step has no name");
        }
        List<String> kinds = KINDS.stream()
                .filter(kind -> Operands.key(node.entries(), kind) != null)
                .toList();
        String kind = kinds.size() == 1 ? kinds.get(0) : "";
        List<Step.Need> needs = new ArrayList<>();
        addNeeds(node.get("depends-on"), needs, reading);
        return new Step(name, kind, node, needs, List.of(), scope -> {
            Props step = scope.open(node).ignore("name", "description", "depends-on");
            if (kind.isEmpty()) {
                scope.problem(node, "a step needs exactly one of " + String.join(", ", KINDS));
                kinds.forEach(step::ignore);
            }
            return new Step.Bound(
                    kind.isEmpty() ? new Controls.Pause(Duration.ZERO) : settings.work(kind, step.raw(kind), scope),
                    step.count("retry", 0),
                    Objects.requireNonNullElse(YamlSteps.duration(step, "retry-interval"), PAUSE),
                    YamlSteps.duration(step, "timeout"),
                    step.flag("secure-output", false));
        });
    }

    /** A name, a map from names to conditions, or a list of those. */
    private static void addNeeds(Node node, List<Step.Need> needs, Reading reading) {
        node.list().forEach(item -> addNeeds(item, needs, reading));
        if (node.scalar() != null) {
            needs.add(Step.Need.of(node.text(), List.of(), node, reading.problems));
        } else if (node.fields() != null) {
            Props conditions = reading.open(node);
            conditions
                    .keys()
                    .forEach(step ->
                            needs.add(Step.Need.of(step, conditions.texts(step), node.get(step), reading.problems)));
        }
    }
}
