package dev.firth.cli;

import static dev.firth.cli.Invocation.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.server.metrics.MetricNames;
import dev.firth.testkit.DeltaTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedServerTest {
    private static final List<String> METHODS = List.of("get", "put", "post", "delete", "patch", "head");

    private static ServerThread server;

    private final List<String> facts = new ArrayList<>();
    private Map<String, Object> document;

    @BeforeAll
    static void start(@TempDir Path folder) throws InterruptedException {
        DeltaTable.create(folder.resolve("lake/orders"), "id long");
        server = new ServerThread(Map.of(), "--home", folder.resolve("home"), "--lake", folder.resolve("lake"));
    }

    @AfterAll
    static void stop() throws InterruptedException {
        server.close();
    }

    @Test
    void routesAndTheirFields() throws Exception {
        facts.add("GET /health gives " + server.get("/health").strip());
        for (Object endpoint :
                list(Invocation.parse(server.get("/iceberg/v1/config")).get("endpoints"))) {
            facts.add(endpoint.toString().replace(" /", " /iceberg/"));
        }
        document = Invocation.parse(server.get("/api/openapi.json"));
        map(document.get("paths"))
                .forEach((path, item) -> METHODS.stream()
                        .filter(map(item)::containsKey)
                        .forEach(method -> operation(
                                method.toUpperCase(Locale.ROOT) + " " + path,
                                map(item),
                                map(map(item).get(method)))));
        map(map(document.get("components")).get("schemas")).forEach((name, schema) -> schema(name, map(schema), true));
        Released.check("routes.txt", facts);
    }

    @Test
    void metrics() throws Exception {
        assertThat(server.get("/metrics")).contains("# TYPE firth_store_up gauge");
        Released.check("metrics.txt", MetricNames.withKinds());
    }

    private void operation(String route, Map<String, Object> item, Map<String, Object> operation) {
        facts.add(route + " is " + operation.get("operationId"));
        Set<String> needed = new TreeSet<>();
        List<Object> parameters = new ArrayList<>(list(item.get("parameters")));
        parameters.addAll(list(operation.get("parameters")));
        for (Object listed : parameters) {
            Map<String, Object> parameter = resolve(listed);
            if (!parameter.get("in").equals("path")) {
                String name = "?" + parameter.get("name");
                schema(route + " " + name, map(parameter.get("schema")), false);
                if (Boolean.TRUE.equals(parameter.get("required"))) {
                    needed.add(name);
                }
            }
        }
        for (Object content :
                map(resolve(operation.get("requestBody")).get("content")).values()) {
            schema(route + " body", map(map(content).get("schema")), false);
            require(map(content).get("schema"), needed);
        }
        // One line, so that needing more is a change and no addition.
        facts.add(route + " needs " + needed);
        map(operation.get("responses")).forEach((status, response) -> {
            Map<String, Object> contents = map(resolve(response).get("content"));
            if (contents.isEmpty()) {
                facts.add(route + " " + status);
            } else if (!status.equals("default")) {
                contents.values()
                        .forEach(content ->
                                schema(route + " " + status, map(map(content).get("schema")), true));
            }
        });
    }

    private void require(Object schema, Set<String> needed) {
        list(resolve(schema).get("required")).forEach(name -> needed.add(name.toString()));
        list(resolve(schema).get("allOf")).forEach(part -> require(part, needed));
    }

    /** A named schema is described once, under its name. A reply's field that is always there must stay so. */
    private void schema(String path, Map<String, Object> schema, boolean reply) {
        Set<String> types = new TreeSet<>();
        parts(path, schema, reply, types);
        facts.add(path + ": " + (types.isEmpty() ? "any" : String.join(" ", types)));
    }

    private void parts(String path, Map<String, Object> schema, boolean reply, Set<String> types) {
        if (schema.get("$ref") instanceof String reference) {
            types.add(reference.substring(reference.lastIndexOf('/') + 1));
        }
        list(schema.get("type")).forEach(type -> types.add(type.toString()));
        list(schema.get("enum")).forEach(value -> facts.add(path + " may be " + value));
        map(schema.get("properties")).forEach((name, field) -> {
            boolean optional = reply && !list(schema.get("required")).contains(name);
            schema(path + "." + name + (optional ? "?" : ""), map(field), reply);
        });
        if (schema.get("items") instanceof Map<?, ?> items) {
            schema(path + "[]", object(items), reply);
        }
        if (schema.get("additionalProperties") instanceof Map<?, ?> values) {
            schema(path + ".*", object(values), reply);
        }
        for (String combination : List.of("allOf", "anyOf", "oneOf")) {
            list(schema.get(combination)).forEach(part -> parts(path, map(part), reply, types));
        }
    }

    private Map<String, Object> resolve(Object node) {
        if (!(map(node).get("$ref") instanceof String reference)) {
            return map(node);
        }
        Object target = document;
        for (String step : reference.substring("#/".length()).split("/")) {
            target = map(target).get(step);
        }
        return resolve(target);
    }

    private static Map<String, Object> map(Object node) {
        return node == null ? Map.of() : object(node);
    }

    private static List<?> list(Object node) {
        return node instanceof List<?> items ? items : node == null ? List.of() : List.of(node);
    }
}
