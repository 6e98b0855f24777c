package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firth.server.api.RouteList;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What all routes share: the document, refusals, paging, sessions and the dashboard's files. */
class ApiFrameTest {
    @TempDir
    static Path folder;

    private static TestServer server;
    private static Caller admin;
    private static Caller stranger;

    @BeforeAll
    static void start() {
        server = TestServer.in(folder);
        admin = Caller.admin(server);
        stranger = new Caller(server, "");
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void theDocumentIsValidAndListsExactlyTheRoutes() {
        JsonNode served = stranger.get("/api/openapi.json");
        SwaggerParseResult parsed = new OpenAPIV3Parser().readContents(served.toString(), null, new ParseOptions());

        assertThat(parsed.getMessages()).isEmpty();
        assertThat(served.findValuesAsText("$ref"))
                .allMatch(reference -> served.at(reference.substring(1)).isObject());
        Map<String, Parameter> shared = parsed.getOpenAPI().getComponents().getParameters();
        List<String> described = new ArrayList<>();
        parsed.getOpenAPI()
                .getPaths()
                .forEach((path, item) -> item.readOperationsMap().forEach((method, operation) -> {
                    List<String> query =
                            Objects.requireNonNullElse(operation.getParameters(), List.<Parameter>of()).stream()
                                    .map(own -> own.get$ref() == null
                                            ? own
                                            : shared.get(own.get$ref().replaceFirst(".*/", "")))
                                    .filter(parameter -> parameter.getIn().equals("query"))
                                    .map(Parameter::getName)
                                    .toList();
                    described.add(method + " " + path + " " + new TreeSet<>(query) + " "
                            + List.of().equals(operation.getSecurity()));
                }));
        assertThat(described).containsExactlyInAnyOrderElementsOf(RouteList.of(server.catalog()));
    }

    @Test
    void everyOtherRouteNeedsAToken() {
        List<String> closed = RouteList.of(server.catalog()).stream()
                .filter(route -> route.endsWith("false"))
                .toList();

        assertThat(closed).hasSizeGreaterThan(30);
        for (String route : closed) {
            String[] words = route.replaceAll("\\{\\w+}", "x").split(" ");
            stranger.call(401, words[0], words[1], "");
        }
    }

    @Test
    void whatIsUnknownIsRefusedByName() {
        assertThat(admin.refusal(404, "GET", "/api/nothing", "")).contains("openapi.json");
        assertThat(admin.refusal(405, "PUT", "/api/tables", "")).contains("GET, POST");
        assertThat(server.call("PUT", "/api/tables", "").headers().firstValue("Allow"))
                .hasValue("GET, POST");
        Map.of(
                        "colour=red", "'colour'",
                        "health=fresh,fine", "'fine'",
                        "kind=a&kind=b", "twice",
                        "limit=0", "limit",
                        "limit=1001", "limit",
                        "page_token=x", "page_token",
                        "q=%00", "NUL")
                .forEach((query, word) -> assertThat(admin.refusal(400, "GET", "/api/tables?" + query, ""))
                        .contains("USAGE", word));
        Map.of(
                        "{\"name\":\"d\",\"colour\":1}",
                        "'colour'",
                        "{\"name\":\"d\",\"options\":{\"Colour\":1}}",
                        "Colour",
                        "{\"name\":7}",
                        "name must be text",
                        "",
                        "no name",
                        "{\"name\":\"a\",\"name\":\"b\"}",
                        "no JSON object",
                        "{\"name\":\"a\"} hunter2",
                        "no JSON object",
                        "[".repeat(5000),
                        "no JSON object",
                        "{\"name\":\"\\u0000\"}",
                        "NUL",
                        "{\"name\":\"\"}",
                        "is empty",
                        "{\"name\":\"d\",\"options\":{\"catalog\":[null]}}",
                        "null")
                .forEach((body, word) -> assertThat(admin.refusal(400, "POST", "/api/databases", body))
                        .contains(word)
                        .doesNotContain("hunter2", "Line"));
        assertThat(admin.refusal(413, "POST", "/api/databases", " ".repeat((1 << 20) + 1)))
                .contains("LIMIT_EXCEEDED");
    }

    @Test
    void aPageGoesOnAfterItsLastItemWhateverCameOrWent() {
        server.sql("CREATE ROLE b; CREATE ROLE c; CREATE ROLE d");
        JsonNode first = admin.get("/api/roles?limit=2");
        server.sql("DROP ROLE b");

        JsonNode second = admin.get(
                "/api/roles?limit=4&page_token=" + first.path("next_page_token").asText());

        assertThat(Caller.each(first.path("items"), "name")).containsExactly("accountadmin", "b");
        assertThat(Caller.each(second.path("items"), "name")).containsExactly("c", "d", "monitor", "public");
        assertThat(Caller.line(second, "total", "next_page_token")).isEqualTo("5 -");
    }

    @Test
    void aSessionEndsOnEveryServerWhenItIsSignedOut() throws IOException {
        Caller session = signIn("admin", TestServer.TOKEN);
        Caller second = signIn("admin", TestServer.TOKEN);
        assertThat(Caller.line(session.get("/api/session"), "user", "administrator", "roles", "catalog_uri"))
                .isEqualTo("admin true [\"accountadmin\",\"public\"] " + server.url() + "/iceberg");
        for (String form : List.of(
                "urn:ietf:params:oauth:grant-type:token-exchange&subject_token=",
                "client_credentials&client_secret=")) {
            assertThat(server.call("POST", "/iceberg/v1/oauth/tokens", "grant_type=" + form + session.token())
                            .statusCode())
                    .isEqualTo(401);
        }

        try (TestServer other = TestServer.in(folder)) {
            new Caller(other, session.token()).call(204, "DELETE", "/api/session", "");
        }

        session.call(401, "GET", "/api/session", "");
        new Caller(server, session.token().replaceFirst("\\.[0-9a-f-]{36}\\.", "."))
                .call(401, "GET", "/api/session", "");
        second.get("/api/session");
        admin.call(204, "DELETE", "/api/session", "");
        assertThat(server.sql("SHOW AUDIT LOG LIKE 'sign %'").stream().map(row -> row.get(1) + " " + row.get(2)))
                .contains("admin sign in", "admin sign out");
    }

    @Test
    void wrongSecretsAreLimitedAndLockNoTokenOut() {
        Caller ann = Caller.user(server, "ann", "ALTER USER ann SET PASSWORD = 'a long password'");
        Caller session = signIn("ann", "a long password");
        assertThat(Caller.line(session.get("/api/session"), "user", "administrator"))
                .isEqualTo("ann false");
        stranger.post(401, "/api/session", "user", "ANN", "secret", "a wrong password");
        for (int i = 1; i < 10; i++) {
            stranger.post(401, "/api/session", "user", "ann", "secret", "firth_pat_" + i);
        }

        JsonNode refused = stranger.post(429, "/api/session", "user", "ann", "secret", "a long password");

        assertThat(refused.at("/error/code").asText()).isEqualTo("BUSY");
        String form = "grant_type=client_credentials&client_id=ann&client_secret=a+long+password";
        assertThat(server.call("POST", "/iceberg/v1/oauth/tokens", form).statusCode())
                .isEqualTo(429);
        signIn("ann", ann.token()).get("/api/session");
        signIn("admin", TestServer.TOKEN);
        server.sql("ALTER USER ann SET DISABLED = TRUE");
        session.call(401, "GET", "/api/session", "");
    }

    @Test
    void theDashboardsFilesNeedNoTokenAndNothingElseIsServed() {
        HttpResponse<String> file = server.get("/ui/probe.js", "Authorization", "");

        assertThat(file.body()).contains("export");
        assertThat(file.headers().firstValue("Content-Type")).hasValue("text/javascript; charset=utf-8");
        assertThat(file.headers().firstValue("X-Content-Type-Options")).hasValue("nosniff");
        assertThat(file.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(server.get(
                                "/ui/probe.js",
                                "If-None-Match",
                                file.headers().firstValue("ETag").orElseThrow())
                        .statusCode())
                .isEqualTo(304);
        for (String path : List.of("", "none.js", "../ui/probe.js", "..%2Fui%2Fprobe.js", "%2e%2e/api/base.yaml")) {
            assertThat(server.get("/ui/" + path).statusCode()).as(path).isEqualTo(404);
        }
        assertThat(server.call("POST", "/", "").statusCode()).isEqualTo(405);
    }

    private static Caller signIn(String user, String secret) {
        return new Caller(
                server,
                stranger.post(200, "/api/session", "user", user, "secret", secret)
                        .path("access_token")
                        .asText());
    }
}
