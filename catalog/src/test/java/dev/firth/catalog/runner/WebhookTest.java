package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookTest {
    private static final Webhook.Notice NOTICE = new Webhook.Notice(
            "<!channel> `é`",
            "mapping",
            "7",
            "schedule",
            1,
            DisplayStatus.REDUCED_FIDELITY,
            Map.of("left_rows", 3L),
            null);

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            heard.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            heard.add(exchange.getRequestHeaders().getFirst("Authorization"));
            int status = Integer.parseInt(exchange.getRequestURI().getQuery());
            if (status > 0) {
                exchange.getResponseHeaders().add("Location", "/moved?200");
                // The body never ends.
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().flush();
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void postsTheStatusAndCounts() throws IOException {
        assertThat(hook("u:p%40@", 200).send(NOTICE).delivered()).isTrue();

        assertThat(Json.write(Json.parseObject(heard.get(0))))
                .isEqualTo(Json.write(Json.object(
                        "text",
                                "Firth: the mapping `&lt;!channel&gt;  é ` ended as reduced_fidelity: left rows 3. Run 7",
                        "job", "<!channel> `é`",
                        "kind", "mapping",
                        "run_id", "7",
                        "trigger", "schedule",
                        "attempt", 1,
                        "status", "unproven",
                        "display_status", "reduced_fidelity",
                        "passed", false,
                        "counts", Map.of("left_rows", 3),
                        "error_code", null)));
        assertThat(heard.get(1)).isEqualTo("Basic dTpwQA==");
    }

    @ParameterizedTest
    @CsvSource({"307, false", "404, false", "429, true", "503, true"})
    void tellsWhatMayBeRetriedAndFollowsNoRedirect(int status, boolean retryable) {
        Webhook.Delivery delivery = hook("", status).send(NOTICE);

        assertThat(delivery.delivered()).isFalse();
        assertThat(delivery.retryable()).isEqualTo(retryable);
        assertThat(delivery.detail()).startsWith("It answered " + status);
        assertThat(heard).hasSize(2);
    }

    @Test
    void silenceAndAbsenceMayBeRetried() {
        Webhook hook = hook("", 0);
        assertThat(hook.send(NOTICE, Duration.ofMillis(100)))
                .isEqualTo(new Webhook.Delivery(false, true, "It did not answer in time"));
        server.stop(0);
        assertThat(hook.send(NOTICE)).isEqualTo(new Webhook.Delivery(false, true, "It could not be reached"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"hunter2", "file:///hunter2", "http://a b/hunter2", "https:///hunter2", "http://h:99999/hunter2"
            })
    void refusesOtherUrlsWithoutShowingThem(String url) {
        assertThatThrownBy(() -> Webhook.of(new Secret(url)))
                .isInstanceOf(FirthException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }

    private Webhook hook(String login, int status) {
        return Webhook.of(new Secret(
                "http://" + login + "127.0.0.1:" + server.getAddress().getPort() + "/hunter2?" + status));
    }
}
