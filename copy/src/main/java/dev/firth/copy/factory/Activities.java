package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.pipeline.Controls;
import dev.firth.copy.pipeline.Done;
import dev.firth.copy.pipeline.Failure;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Parameter;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.Problems;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Reading;
import dev.firth.copy.pipeline.Scope;
import dev.firth.copy.pipeline.Step;
import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.copy.pipeline.Work;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates a factory's pipelines, and the activities that steer them. */
final class Activities {
    private static final Pattern SPAN = Pattern.compile("(?:(\\d{1,4})\\.)?(\\d{1,4}):(\\d\\d?):(\\d\\d?)");
    private static final List<String> INNER =
            List.of("activities", "ifTrueActivities", "ifFalseActivities", "defaultActivities");

    private final Export export;

    Activities(Export export) {
        this.export = export;
    }

    Pipeline pipeline(Definition definition) {
        Problems problems = new Problems();
        Reading reading = new Reading(problems);
        Props body = reading.open(definition.body())
                .ignore(
                        "name",
                        "description",
                        "annotations",
                        "folder",
                        "lastPublishTime",
                        "concurrency",
                        "policy",
                        "runDimensions",
                        "activities");
        List<Parameter> parameters = Declarations.read(body.raw("parameters"), false, reading);
        List<Parameter> variables = Declarations.read(body.raw("variables"), true, reading);
        reading.finish();
        Map<String, @Nullable Object> globals = new LinkedHashMap<>();
        List<Definition> factories = export.all(Export.Kind.FACTORY);
        factories.forEach(factory -> factory.body()
                .get("globalParameters")
                .entries()
                .forEach((name, global) -> globals.put(name, global.get("value").plain())));
        Node activities = definition.body().get("activities");
        Set<String> assigned = variables.stream()
                .map(Parameter::name)
                .filter(name -> below(activities, true)
                        .anyMatch(one -> one.get("typeProperties")
                                .get("variableName")
                                .text()
                                .equalsIgnoreCase(name)))
                .collect(Collectors.toSet());
        List<Step> steps = steps(activities, problems);
        return new Pipeline(
                definition.name(),
                Node.of(
                        new Node.Place(
                                definition.whole().place().file(),
                                definition.whole().place().line(),
                                "$",
                                0,
                                0),
                        null),
                true,
                factories.isEmpty() ? "firth" : factories.get(0).name(),
                parameters,
                variables,
                assigned,
                globals,
                steps,
                problems.list());
    }

    private List<Step> steps(Node activities, Problems problems) {
        List<Step> steps = new ArrayList<>();
        for (Node activity : activities.list()) {
            List<Step.Need> needs = new ArrayList<>();
            Reading reading = new Reading(problems);
            for (Props need : reading.open(activity).children("dependsOn")) {
                needs.add(Step.Need.of(
                        need.required("activity"), need.texts("dependencyConditions"), need.node(), problems));
            }
            List<String> nested =
                    inside(activity, false).map(one -> one.get("name").text()).toList();
            steps.add(new Step(
                    activity.get("name").text(),
                    activity.get("type").text(),
                    activity,
                    needs,
                    nested,
                    scope -> bind(activity, nested, scope)));
        }
        return steps;
    }

    private static Stream<Node> below(Node activities, boolean alsoInLoops) {
        return activities.list().stream()
                .flatMap(activity -> Stream.concat(Stream.of(activity), inside(activity, alsoInLoops)));
    }

    private static Stream<Node> inside(Node activity, boolean alsoInLoops) {
        Node props = activity.get("typeProperties");
        return !alsoInLoops && activity.get("type").text().equalsIgnoreCase("ForEach")
                ? Stream.empty()
                : Stream.concat(
                                INNER.stream().map(props::get),
                                props.get("cases").list().stream().map(one -> one.get("activities")))
                        .flatMap(list -> below(list, alsoInLoops));
    }

    private Step.Bound bind(Node node, List<String> nested, Scope scope) {
        Props activity = scope.open(node).ignore("dependsOn", "description", "userProperties", "onInactiveMarkAs");
        activity.required("name");
        if (activity.choice("state", "Active", "Inactive").equals("Inactive")) {
            Status counts = Status.valueOf(activity.choice("onInactiveMarkAs", "Succeeded", "Failed", "Skipped")
                    .toUpperCase(Locale.ROOT));
            activity.abandon();
            return new Step.Bound(new Controls.Inactive(counts), 0, Duration.ZERO, null, false);
        }
        Props policy = activity.child("policy");
        Props props = activity.child("typeProperties");
        boolean secure = policy.flag("secureOutput", false);
        if (policy.flag("secureInput", false)) {
            scope.hideInput();
        }
        String type = activity.required("type").toLowerCase(Locale.ROOT);
        Work work = switch (type) {
            case "copy" -> CopyActivity.of(activity, props, export, scope);
            case "lookup" -> QueryActivities.lookup(props, export, scope);
            case "script" -> QueryActivities.script(activity, props, export, scope);
            case "executedataflow" -> FlowActivity.of(props, export, scope);
            case "executepipeline" -> call(props);
            case "foreach" -> loop(props, scope);
            case "ifcondition" ->
                new Controls.Choice(
                        List.of(inner(props, "ifTrueActivities", scope), inner(props, "ifFalseActivities", scope)),
                        condition(props) ? 0 : 1);
            case "switch" -> choice(props, scope);
            case "until" -> until(props, scope.seeing(nested));
            case "setvariable", "appendvariable" -> assignment(props, type.startsWith("append"), secure);
            case "filter" -> filter(props, scope);
            case "wait" -> new Controls.Pause(Duration.ofSeconds(props.count("waitTimeInSeconds", 1)));
            case "fail" ->
                new Controls.Constant(
                        "Fail",
                        Done.failing(Failure.of(
                                ErrorCode.STEP_FAILED,
                                props.required("message") + " (" + props.required("errorCode") + ")",
                                "The pipeline says to fail here")));
            default -> {
                activity.problem("type", "the activity type " + activity.text("type") + " is not supported");
                activity.abandon();
                props.abandon();
                yield new Controls.Pause(Duration.ZERO);
            }
        };
        return new Step.Bound(
                work,
                policy.count("retry", 0),
                Duration.ofSeconds(policy.count("retryIntervalInSeconds", 30)),
                timeout(type.equals("until") ? props : policy),
                secure);
    }

    private static @Nullable Duration timeout(Props policy) {
        String text = policy.filled("timeout");
        Matcher span = SPAN.matcher(text == null ? "" : text);
        if (!span.matches()) {
            if (text != null) {
                policy.problem("timeout", "timeout needs the form D.HH:MM:SS");
            }
            return null;
        }
        return Duration.parse("P" + Objects.requireNonNullElse(span.group(1), "0") + "DT" + span.group(2) + "H"
                + span.group(3) + "M" + span.group(4) + "S");
    }

    private List<Step> inner(Props props, String key, Scope scope) {
        Problems problems = new Problems();
        List<Step> steps = steps(props.raw(key), problems);
        scope.reading().addAll(problems);
        return steps;
    }

    private static boolean condition(Props props) {
        props.required("expression");
        return props.flag("expression", true);
    }

    private static List<?> items(Props props) {
        Object items = props.has("items") ? props.value("items") : props.required("items");
        if (items instanceof List<?> list) {
            return list;
        } else if (!Operands.isUnknown(items) && props.has("items")) {
            props.problem("items", "items needs an array");
        }
        return List.of();
    }

    private Work loop(Props props, Scope scope) {
        int atOnce = Math.max(1, Math.min(50, props.count("batchCount", 20)));
        return new Controls.Loop(
                items(props), inner(props, "activities", scope), props.flag("isSequential", false) ? 1 : atOnce);
    }

    private Work choice(Props props, Scope scope) {
        List<List<Step>> branches = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Props one : props.children("cases")) {
            values.add(one.text("value", ""));
            branches.add(inner(one, "activities", scope));
        }
        branches.add(inner(props, "defaultActivities", scope));
        int chosen = values.indexOf(props.text("on", ""));
        return new Controls.Choice(branches, chosen < 0 ? values.size() : chosen);
    }

    private Work until(Props props, Scope scope) {
        Props late = scope.open(props.ignore("expression").node());
        late.abandon();
        return new Controls.Repeat(inner(props, "activities", scope), () -> condition(late));
    }

    private static Work assignment(Props props, boolean appends, boolean secure) {
        props.refuseIfOn("setSystemVariable");
        return new Controls.Assignment(
                props.required("variableName"), props.value("value"), appends, secure, props.raw("variableName"));
    }

    private static Work filter(Props props, Scope scope) {
        List<?> items = items(props.ignore("condition"));
        // Items that are not known yet stand in as one, so that the condition is still checked.
        List<?> tested = scope.isPending() ? List.of(Operands.UNKNOWN) : items;
        List<?> kept = tested.stream()
                .filter(item -> {
                    Props each = scope.with("item", item).open(props.node());
                    each.abandon();
                    return each.flag("condition", false);
                })
                .toList();
        return new Controls.Constant(
                "Filter an array",
                Done.with(Json.object(
                        "ItemsCount", (long) items.size(), "FilteredItemsCount", (long) kept.size(), "Value", kept)));
    }

    private Work call(Props props) {
        Props reference = props.ignore("waitOnCompletion").child("pipeline").ignore("name");
        Map<String, @Nullable Object> arguments = Declarations.arguments(props.child("parameters"));
        Definition called = export.find(Export.Kind.PIPELINE, reference);
        return called == null
                ? new Controls.Pause(Duration.ZERO)
                : new Controls.Call(pipeline(called), arguments, props.raw("parameters"));
    }
}
