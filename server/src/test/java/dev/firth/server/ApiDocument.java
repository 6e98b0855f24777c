package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds requests and replies against the served OpenAPI document, with an outside validator. */
final class ApiDocument {
    private static final String SCHEMA = "/content/application~1json/schema";

    private final JsonNode document;
    private final Map<JsonNode, JsonSchema> compiled = new ConcurrentHashMap<>();

    ApiDocument(JsonNode document) {
        this.document = document;
    }

    /** A path or a method that the document lacks must have been refused. */
    void judge(String method, String path, JsonNode request, int status, JsonNode reply) {
        JsonNode operation = operation(method, path);
        if (status >= 400) {
            validate(document.at("/components/responses/Failure" + SCHEMA), reply);
            return;
        }
        JsonNode response = resolved(operation.at("/responses/" + status));
        assertThat(response.isObject())
                .as("%s %s answers %d", method, path, status)
                .isTrue();
        assertThat(response.has("content")).isEqualTo(!reply.isMissingNode());
        if (response.has("content")) {
            validate(response.at(SCHEMA), reply);
            requireDescribed(response.at(SCHEMA), reply);
        }
        if (!request.isMissingNode() && operation.has("requestBody")) {
            validate(resolved(operation.path("requestBody")).at(SCHEMA), request);
        }
    }

    private JsonNode operation(String method, String path) {
        for (Map.Entry<String, JsonNode> item : document.path("paths").properties()) {
            if (path.matches(item.getKey().replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?")) {
                return item.getValue().path(method.toLowerCase(Locale.ROOT));
            }
        }
        return document.path("none");
    }

    private void validate(JsonNode schema, JsonNode value) {
        JsonSchema validator = compiled.computeIfAbsent(schema, absent -> {
            ObjectNode whole = schema.deepCopy();
            whole.set("components", document.path("components"));
            return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                    .getSchema(
                            whole,
                            SchemaValidatorsConfig.builder()
                                    .formatAssertionsEnabled(true)
                                    .locale(Locale.ROOT)
                                    .build());
        });
        assertThat(validator.validate(value)).as("%s", value).isEmpty();
    }

    /** The schemas stay open to later fields, but today's replies have none that they leave out. */
    private void requireDescribed(JsonNode schema, JsonNode value) {
        Map<String, JsonNode> fields = new HashMap<>();
        for (JsonNode part : parts(schema)) {
            part.path("properties").properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
            if (value.isArray() && part.has("items")) {
                value.forEach(item -> requireDescribed(part.path("items"), item));
            }
        }
        if (!fields.isEmpty()) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                assertThat(fields).containsKey(field.getKey());
                requireDescribed(fields.get(field.getKey()), field.getValue());
            }
        }
    }

    private List<JsonNode> parts(JsonNode schema) {
        JsonNode own = resolved(schema);
        List<JsonNode> parts = new ArrayList<>(List.of(own));
        for (String key : List.of("allOf", "anyOf", "oneOf")) {
            own.path(key).forEach(part -> parts.addAll(parts(part)));
        }
        return parts;
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref") ? document.at(node.path("$ref").asText().substring(1)) : node;
    }
}
