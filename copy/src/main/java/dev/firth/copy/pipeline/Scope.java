package dev.firth.copy.pipeline;

import dev.firth.formats.Json;
import dev.firth.rows.Connection;
import dev.firth.rows.address.Tables;
import dev.firth.storage.Secret;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a step's expressions can see, and what its work can reach. A narrower scope is a changed copy. */
public final class Scope {
    final Run run;
    Pipeline pipeline;
    Reading reading;
    /** Whether nothing has run yet, and steps are only being checked. */
    boolean checking;
    /** Whether the step may not be reached. */
    boolean branch;

    String path = "";
    String dialect = "";
    List<String> callers = List.of();
    Set<String> visible = Set.of();
    Map<String, @Nullable Object> parameters = Map.of();
    Map<String, @Nullable Object> variables = new HashMap<>();
    /** What {@code item()}, {@code dataset()} and {@code linkedService()} give. */
    Map<String, @Nullable Object> locals = new HashMap<>();

    List<Checks.Checked> checked = new ArrayList<>();
    private List<Map<String, Result>> results = List.of();

    /** An ended step, as expressions see it. */
    record Result(Map<String, @Nullable Object> fields, boolean secure) {}

    Scope(Run run, Pipeline pipeline, Problems problems, boolean checking) {
        this.run = run;
        this.pipeline = pipeline;
        this.checking = checking;
        reading = new Reading(problems);
    }

    public Props open(Node node) {
        return reading.open(node, this);
    }

    /** An object in which nothing is an expression. */
    public Props openLiteral(Node node) {
        return reading.open(node);
    }

    public void problem(Node at, String problem) {
        reading.problems.add(at, problem);
    }

    public Reading reading() {
        return reading;
    }

    /** Whether some setting of the step is not known yet. */
    public boolean isPending() {
        return reading.pending;
    }

    public String runId() {
        return run.id;
    }

    /** The step's name, after those of the steps that it lies in. */
    public String path() {
        return path;
    }

    /** A variable of the environment, in upper or lower case, or empty. */
    public String environment(String name) {
        Map<String, String> variables = run.options.environment;
        return variables.getOrDefault(name, variables.getOrDefault(name.toLowerCase(Locale.ROOT), ""));
    }

    /** Where {@code function()} gives this value. */
    public Scope with(String function, @Nullable Object value) {
        Scope scope = copy();
        scope.locals = new HashMap<>(locals);
        scope.locals.put(function.toLowerCase(Locale.ROOT), value);
        return scope;
    }

    /** Keeps a value out of every report. */
    public void conceal(@Nullable Object value) {
        run.masks.add(value);
    }

    /** A missing one is a problem, and its text is then empty. */
    public String secret(String name, Node at, String otherWay) {
        Secret secret = run.options.secrets.apply(name);
        if (secret == null) {
            problem(at, "the secret " + name + " is missing; " + Secrets.wayToGive(name) + otherWay);
            return "";
        }
        conceal(secret.reveal());
        return secret.reveal();
    }

    /** One of Firth's own, or null. */
    public @Nullable Connection connection(String name) {
        return run.connection(name);
    }

    /** Lets this step's addresses name a connection of its own. */
    public void define(Connection connection) {
        reading.connections.put(connection.name(), connection);
    }

    /** The caller closes them. */
    public Tables tables() {
        return run.options.tables(name -> {
            Connection own = reading.connections.get(name);
            return own == null ? connection(name) : own;
        });
    }

    /** Keeps the step's plan out of a dry run. */
    public void hideInput() {
        reading.secret = true;
    }

    boolean isTableName(String address) {
        return run.options.tableName.test(address);
    }

    LongConsumer progress() {
        return rows -> run.options.listener.progress(path, rows);
    }

    /** Where {@code quote()} speaks the SQL of this type of connection. */
    Scope speaking(String type) {
        Scope scope = copy();
        scope.dialect = type;
        return scope;
    }

    /** The start of a pipeline, which sees nothing of its caller's. */
    Scope calling(Pipeline called, Map<String, ? extends @Nullable Object> arguments, Node caller) {
        Scope scope = copy();
        scope.pipeline = called;
        scope.callers =
                Stream.concat(callers.stream(), Stream.of(called.name())).toList();
        scope.visible = Set.of();
        scope.locals = new HashMap<>();
        scope.results = List.of();
        scope.parameters = Parameter.bind(called.parameters(), arguments, caller, this);
        scope.variables = Collections.synchronizedMap(new LinkedHashMap<>());
        for (Parameter variable : called.variables()) {
            Object first = variable.type()
                    .convert(variable.fallback(), fault -> problem(variable.at(), "the variable " + fault));
            scope.variables.put(
                    variable.name(),
                    checking && called.assigned().contains(variable.name()) ? Operands.UNKNOWN : first);
        }
        reading.problems.addAll(called.problems());
        return scope.apart("");
    }

    /** For steps whose outputs are their own, as those of one turn of a loop are. */
    Scope apart(String suffix) {
        Scope scope = copy();
        scope.path = path + suffix;
        scope.results = new ArrayList<>(results);
        scope.results.add(0, new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER));
        return scope;
    }

    Scope branching() {
        Scope scope = copy();
        scope.branch = true;
        return scope;
    }

    /** For one step, which sees these earlier ones as well. */
    Scope of(Step step, Collection<String> earlier) {
        Scope scope = seeing(earlier);
        scope.path = path.isEmpty() ? step.name() : path + "/" + step.name();
        scope.reading = new Reading(checking ? reading.problems : new Problems());
        return scope;
    }

    /** Where the outputs of these steps can be used as well. */
    public Scope seeing(Collection<String> steps) {
        Scope scope = copy();
        scope.visible = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        scope.visible.addAll(visible);
        scope.visible.addAll(steps);
        return scope;
    }

    void note(String step, Result result) {
        results.get(0).put(step, result);
    }

    @Nullable
    Result result(String step) {
        return results.stream()
                .map(some -> some.get(step))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** What {@code pipeline()} gives. */
    Map<String, @Nullable Object> describe() {
        return Json.object(
                "parameters",
                parameters,
                "globalParameters",
                pipeline.globals(),
                "Pipeline",
                pipeline.name(),
                "DataFactory",
                pipeline.owner(),
                "RunId",
                run.id,
                "GroupId",
                run.id,
                "TriggerId",
                run.id,
                "TriggerType",
                callers.size() > 1 ? "PipelineActivity" : "Manual",
                "TriggerName",
                "Manual",
                "TriggerTime",
                DotNetFormats.format(run.start, "o", Locale.US),
                "TriggeredByPipelineName",
                callers.size() > 1 ? callers.get(callers.size() - 2) : null,
                "TriggeredByPipelineRunId",
                callers.size() > 1 ? run.id : null);
    }

    private Scope copy() {
        Scope scope = new Scope(run, pipeline, reading.problems, checking);
        scope.reading = reading;
        scope.branch = branch;
        scope.path = path;
        scope.dialect = dialect;
        scope.callers = callers;
        scope.visible = visible;
        scope.parameters = parameters;
        scope.variables = variables;
        scope.locals = locals;
        scope.checked = checked;
        scope.results = results;
        return scope;
    }
}
