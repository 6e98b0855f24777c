package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.formats.Json;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Calls the management API with one token. Every exchange must fit the OpenAPI document. */
record Caller(TestServer server, String token) {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static ApiDocument document;

    static Caller admin(TestServer server) {
        return new Caller(server, TestServer.TOKEN);
    }

    /** A new user, after statements that may grant to it. */
    static Caller user(TestServer server, String name, String grants) {
        Object token = server.sql("CREATE USER " + name + "; " + grants + "; ALTER USER " + name + " ADD TOKEN t")
                .get(0)
                .get(1);
        return new Caller(server, (String) token);
    }

    static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Some fields of each item, with spaces between them. A field may be a path such as {@code error/code}. */
    static List<String> each(JsonNode items, String... fields) {
        List<String> lines = new ArrayList<>();
        items.forEach(item -> lines.add(line(item, fields)));
        return lines;
    }

    static String line(JsonNode item, String... fields) {
        StringJoiner line = new StringJoiner(" ");
        for (String field : fields) {
            JsonNode value = item.at("/" + field);
            line.add(
                    value.isContainerNode()
                            ? value.toString()
                            : value.asText("-").replaceFirst("^$", "-"));
        }
        return line.toString();
    }

    static JsonNode parse(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError(json, e);
        }
    }

    JsonNode get(String path) {
        return call(200, "GET", path, "");
    }

    List<String> list(String path, String... fields) {
        return each(get(path).path("items"), fields);
    }

    JsonNode post(int status, String path, Object... keysAndValues) {
        return call(status, "POST", path, Json.write(Json.object(keysAndValues)));
    }

    /** The code and the message of the refusal. */
    String refusal(int status, String method, String path, String body) {
        return line(call(status, method, path, body), "error/code", "error/message");
    }

    JsonNode call(int status, String method, String path, String body) {
        HttpResponse<String> response = server.call(method, path, body, "Authorization", "Bearer " + token);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        JsonNode reply = parse(response.body());
        document(server).judge(method, path, parse(status < 400 ? body : ""), status, reply);
        return reply;
    }

    /** The path of the table with this name. */
    String table(String name) {
        for (JsonNode table : get("/api/tables?q=" + escaped(name)).path("items")) {
            if (table.path("name").asText().equals(name)) {
                return "/api/tables/" + table.path("id").asText();
            }
        }
        throw new AssertionError("There is no table " + name);
    }

    private static synchronized ApiDocument document(TestServer server) {
        if (document == null) {
            document = new ApiDocument(parse(server.get("/api/openapi.json").body()));
        }
        return document;
    }
}
