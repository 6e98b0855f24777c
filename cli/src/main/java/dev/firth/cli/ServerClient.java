package dev.firth.cli;

import dev.firth.catalog.SqlSession;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.server.api.SqlJson;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Runs statements on a server. */
final class ServerClient implements SqlCommand.Runner {
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(20))
            .build();
    private final URI statements;
    private final Secret token;
    private final List<String> warnings = new ArrayList<>();
    private SqlSession.Place place = SqlSession.Place.START;

    ServerClient(String url, Home home, Session session) {
        this.statements = parse(url);
        Secret given = session.secret(Home.TOKEN_VARIABLE);
        // The home's token is that of this machine's server, and is for no other.
        boolean isHere = statements.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
        if (given == null && (!isHere || !Files.exists(home.tokenFile()))) {
            throw new FirthException(ErrorCode.USAGE, "There is no token for the server", "Set " + Home.TOKEN_VARIABLE);
        }
        this.token = home.checked(given == null ? home.token() : given);
    }

    @Override
    public SqlSession.Place place() {
        return place;
    }

    @Override
    public List<String> takeWarnings() {
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        return taken;
    }

    @Override
    public void run(String script, Consumer<Rows> results) {
        Map<?, ?> reply = post(new SqlJson.Request(script, place));
        if (reply.containsKey("results")) {
            place = SqlJson.placeOf(reply);
            warnings.addAll(SqlJson.warningsOf(reply));
            SqlJson.resultsOf(reply).forEach(results);
        }
        if (reply.get("error") instanceof Map<?, ?> error) {
            ErrorCode code = Stream.of(ErrorCode.values())
                    .filter(known -> known.name().equals(error.get("code")))
                    .findFirst()
                    .orElse(ErrorCode.DATABASE_FAILED);
            FirthException failure =
                    new FirthException(code, String.valueOf(error.get("message")), String.valueOf(error.get("hint")));
            throw error.get("line") instanceof Long line && error.get("column") instanceof Long column
                    ? failure.at(line.intValue(), column.intValue())
                    : failure;
        }
    }

    private Map<?, ?> post(SqlJson.Request request) {
        HttpResponse<String> response;
        try {
            response = http.send(
                    HttpRequest.newBuilder(statements)
                            .header("Authorization", "Bearer " + token.reveal())
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(request.toJson()))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        } catch (ConnectException | HttpTimeoutException | SSLException e) {
            throw failed(
                    "cannot be reached",
                    e instanceof SSLException
                            ? "Check the scheme. To trust a certificate, put -Djavax.net.ssl.trustStore=FILE in FIRTH_OPTS"
                            : "Check the address, and that the server runs",
                    e);
        } catch (IOException e) {
            throw failed(
                    "broke off, and may have run some statements", "See what was done before you run them again", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FirthException(ErrorCode.INTERRUPTED, "The wait for the server was interrupted", "Run again", e);
        }
        try {
            Map<?, ?> reply = Json.parseObject(response.body());
            if (reply.containsKey("results")
                    || (reply.get("error") instanceof Map<?, ?> error && error.containsKey("hint"))) {
                return reply;
            }
        } catch (IOException notJson) {
            // It is refused below, like any other stranger's reply.
        }
        throw failed(
                "answered with status " + response.statusCode() + ", and not as Firth does", "Check the address", null);
    }

    private FirthException failed(String problem, String hint, @Nullable Exception cause) {
        return new FirthException(
                ErrorCode.DATABASE_FAILED, "The server at " + statements + " " + problem, hint, cause);
    }

    private static URI parse(String url) {
        try {
            URI uri = new URI(url.replaceFirst("(/iceberg|/api)?/*$", "") + "/api/statements");
            if (List.of("http", "https").contains(String.valueOf(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Its message repeats the text, which may hold a password.
        }
        throw new FirthException(ErrorCode.USAGE, "--server is no plain URL", "Give one such as http://127.0.0.1:8181");
    }
}
