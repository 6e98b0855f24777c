package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.factory.FlowScript.Stage;
import dev.firth.copy.pipeline.CopyWork;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import dev.firth.copy.pipeline.Work;
import dev.firth.formats.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates an ExecuteDataFlow activity: each sink, with the source that feeds it, is one copy. */
final class FlowActivity {
    private static final Pattern DECLARATION =
            Pattern.compile("(?s)(\\w+)\\s+as\\s+(?:decimal\\([^)]*\\)|[\\w\\[\\]]+)\\s*(?:\\((.*)\\))?");

    private final Export export;
    private final Scope scope;
    private final Props reference;
    private final Map<String, String> parameters = new HashMap<>();
    private final Map<String, Props> ends = new HashMap<>();

    private FlowActivity(Props reference, Export export, Scope scope) {
        this.reference = reference;
        this.export = export;
        this.scope = scope;
    }

    static Work of(Props props, Export export, Scope scope) {
        props.ignore(
                        "compute",
                        "traceLevel",
                        "integrationRuntime",
                        "staging",
                        "runConcurrently",
                        "sourceStagingConcurrency",
                        "cacheSinks")
                .refuseIfOn("continueOnError");
        String checkpoint = props.child("continuationSettings")
                .ignore("continuationTtlInMinutes", "idleCondition")
                .filled("customizedCheckpointKey");
        Props reference = props.child("dataflow");
        Definition flow = export.find(Export.Kind.DATA_FLOW, reference);
        Map<String, CopyWork.Job> jobs = new LinkedHashMap<>();
        if (flow == null) {
            reference.abandon();
        } else {
            new FlowActivity(reference, export, scope).read(flow, checkpoint, jobs);
        }
        return new CopyWork(tables -> List.copyOf(jobs.values()), reports -> {
            Map<String, @Nullable Object> metrics = new LinkedHashMap<>();
            Iterator<String> sinks = jobs.keySet().iterator();
            reports.forEach(report -> metrics.put(
                    sinks.next(), Json.object("rowsRead", report.rowsRead(), "rowsWritten", report.rowsWritten())));
            return Json.object("runStatus", Json.object("metrics", metrics));
        });
    }

    private void read(Definition flow, @Nullable String checkpoint, Map<String, CopyWork.Job> jobs) {
        Props body = scope.openLiteral(flow.body()).ignore("name", "description", "annotations", "folder");
        body.choice("type", "MappingDataFlow");
        Props props = body.child("typeProperties").ignore("transformations", "sources", "sinks");
        Node at = props.raw(props.has("script") ? "script" : "scriptLines");
        String text = at.items() == null
                ? at.text()
                : at.list().stream().map(Node::text).collect(Collectors.joining("\n"));
        FlowScript script = FlowScript.parse(text, at, scope);
        bindParameters(script);
        for (Node end : Stream.concat(props.raw("sources").list().stream(), props.raw("sinks").list().stream())
                .toList()) {
            ends.put(
                    end.get("name").text(),
                    scope.open(end)
                            .ignore("name", "description", "dataset", "linkedService", "rejectedDataLinkedService"));
        }
        reference.ignore("datasetParameters", "linkedServiceParameters");
        Map<String, Stage> stages = new HashMap<>();
        List<Stage> sinks = new ArrayList<>();
        for (Stage stage : script.stages) {
            stages.put(stage.name(), stage);
            if (stage.operation().equals("sink")) {
                sinks.add(stage);
            } else if (!stage.operation().matches("source|alterRow")) {
                scope.problem(
                        stage.at(),
                        "the transformation " + stage.operation()
                                + " is not supported; Firth has source, alterRow and sink");
            }
        }
        if (sinks.isEmpty()) {
            scope.problem(at, "the data flow has no sink");
        }
        sinks.sort(Comparator.comparing(sink -> options(sink, "saveOrder").count("saveOrder", 0)));
        sinks.forEach(sink -> translate(sink, stages, checkpoint, jobs));
    }

    private void bindParameters(FlowScript script) {
        for (String declaration : script.parameters) {
            Matcher parts = DECLARATION.matcher(declaration);
            if (parts.matches() && parts.group(2) != null) {
                parameters.put(parts.group(1), parts.group(2));
            }
        }
        Props given = reference.child("parameters");
        for (String name : given.keys()) {
            Object value = given.value(name);
            // A text is an expression of the data flow, which is why pipelines put quotes around theirs.
            parameters.put(name, Operands.isUnknown(value) ? FlowExpression.quoted("unknown") : Operands.text(value));
        }
    }

    private void translate(
            Stage sink, Map<String, Stage> stages, @Nullable String checkpoint, Map<String, CopyWork.Job> jobs) {
        Stage before = stages.get(sink.input().replaceFirst("@.*", ""));
        Stage marks = before != null && before.operation().equals("alterRow") ? before : null;
        Stage source = marks == null ? before : stages.get(marks.input().replaceFirst("@.*", ""));
        if (source == null || !source.operation().equals("source")) {
            if (source == null || source.operation().matches("alterRow|sink")) {
                scope.problem(sink.at(), "a sink must follow a source, or one alterRow after a source");
            }
            return;
        }
        Props from = options(source, null);
        Props to = options(sink, null);
        Draft draft = new Draft(dataset(source, from), dataset(sink, to));
        if (draft.from.isRefused() || draft.to.isRefused()) {
            from.abandon();
            to.abandon();
            return;
        }
        FlowCopy copy = new FlowCopy(draft, scope);
        copy.source(source, from, checkpoint);
        if (marks != null) {
            options(marks, null);
            copy.marks(marks, text -> evaluate(text, marks.at()));
        }
        jobs.put(sink.name(), copy.sink(sink, to));
    }

    /** Only the named option, or with null, all. */
    private Props options(Stage stage, @Nullable String only) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        stage.options().forEach((name, text) -> {
            if (only == null || only.equals(name)) {
                Node at = stage.at().get(name);
                Object value = evaluate(text, at);
                if (value instanceof FlowExpression.Sql) {
                    scope.problem(at, "a setting that depends on a column is not supported");
                }
                values.put(
                        name, value instanceof FlowExpression.Sql || List.of().equals(value) ? null : value);
            }
        });
        return scope.openLiteral(Node.of(stage.at().place(), values));
    }

    private @Nullable Object evaluate(String text, Node at) {
        try {
            return FlowExpression.value(text, parameters);
        } catch (FlowExpression.Refusal e) {
            scope.problem(at, String.valueOf(e.getMessage()));
            return null;
        }
    }

    private Dataset dataset(Stage stage, Props options) {
        Props end = ends.get(stage.name());
        if (end == null) {
            scope.problem(stage.at(), stage.name() + " is not among the data flow's sources and sinks");
            return Dataset.refused(options, scope);
        } else if (end.has("dataset")) {
            Node given = reference.raw("datasetParameters").get(stage.name());
            Props dataset = end.child("dataset").ignore("parameters");
            return Dataset.of(dataset, scope.open(given.isNull() ? dataset.raw("parameters") : given), export, scope);
        }
        String format = options.choice("format", "table", "query", "parquet", "delimited", "json", "delta", "iceberg");
        String container = Dataset.join(
                options.text("container", ""), options.text("fileSystem", ""), options.text("bucketName", ""));
        Node link = end.raw("linkedService");
        Node given = reference.raw("linkedServiceParameters").get(stage.name()).get("linkedService");
        Props linked = scope.open(
                given.isNull()
                        ? link
                        : Node.of(
                                link.place(), Map.of("referenceName", link.get("referenceName"), "parameters", given)));
        Service service = Service.of(linked, container, export, scope);
        Node none = stage.at();
        if (service.type().isEmpty()) {
            return Dataset.refused(options, scope);
        } else if (format.matches("table|query")) {
            return new Dataset(
                    Dataset.TABLE,
                    service,
                    "",
                    "",
                    Dataset.tableName(options.ignore("store"), "schemaName", "tableName"),
                    options,
                    none);
        }
        return new Dataset(
                format.equals("delimited") ? "csv" : format,
                service,
                container,
                options.text("folderPath", ""),
                options.text("fileName", ""),
                options,
                none);
    }
}
