package dev.firth.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.server.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * The API's description, merged from YAML resources. They may use two shorthands: {@code required: all} in a schema,
 * and leaving out the {@code default} response, which is always the error.
 */
final class OpenApi {
    private static final List<String> PARTS =
            List.of("base", "session", "tables", "definitions", "grants", "jobs", "metrics");

    private OpenApi() {}

    /** Built on first use. */
    private static final class Holder {
        static final Reply DOCUMENT = Reply.ok(document());
    }

    static void addTo(Routes routes) {
        routes.addOpen("GET", "/api/openapi.json", call -> Holder.DOCUMENT);
    }

    private static Map<String, @Nullable Object> document() {
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        for (String part : PARTS) {
            byte[] text = Objects.requireNonNull(Dashboard.resource(part + ".yaml"), part);
            Load yaml = new Load(
                    LoadSettings.builder().setMaxAliasesForCollections(500).build());
            document = merge(document, (Map<?, ?>) yaml.loadFromString(new String(text, UTF_8)));
        }
        document.put("info", merge((Map<?, ?>) document.get("info"), Map.of("version", SessionRoutes.VERSION)));
        return document;
    }

    private static Map<String, @Nullable Object> merge(@Nullable Map<?, ?> base, Map<?, ?> more) {
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        if (base != null) {
            base.forEach((key, value) -> merged.put(key.toString(), value));
        }
        more.forEach((key, value) -> {
            Object present = merged.get(key.toString());
            if (present instanceof Map<?, ?> object && value instanceof Map<?, ?> addition) {
                merged.put(key.toString(), merge(object, addition));
            } else if (merged.put(key.toString(), expand(value)) != null) {
                throw new IllegalStateException("The API's description has " + key + " twice");
            }
        });
        if ("all".equals(merged.get("required")) && merged.get("properties") instanceof Map<?, ?> properties) {
            merged.put("required", List.copyOf(properties.keySet()));
        }
        if (merged.containsKey("operationId") && merged.get("responses") instanceof Map<?, ?> responses) {
            merged.put(
                    "responses",
                    merge(responses, Map.of("default", Json.object("$ref", "#/components/responses/Failure"))));
        }
        return merged;
    }

    private static @Nullable Object expand(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(OpenApi::expand).toList();
        }
        return value instanceof Map<?, ?> object ? merge(null, object) : value;
    }
}
