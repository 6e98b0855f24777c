package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Calls a catalog on connections that are kept alive, with no cache, ETag or compression. The JDK's blocking client
 * takes less of the cores that it shares with the server than its newer one.
 */
final class RestClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TIMEOUT_MILLIS = 600_000;

    private final String url;
    private final String namespaces;
    private final @Nullable String token;

    /** @param namespaces the path of the list of namespaces */
    RestClient(String url, String namespaces, @Nullable String token) {
        this.url = url;
        this.namespaces = namespaces;
        this.token = token;
    }

    static JsonNode parse(byte[] reply) throws IOException {
        return JSON.readTree(reply);
    }

    String url() {
        return url;
    }

    /** Runs statements on Firth, and returns the rows of the first. */
    JsonNode sql(String statements) throws IOException {
        return parse(call("/api/statements", Map.of("sql", statements))).at("/results/0/rows");
    }

    byte[] load(int table) throws IOException {
        return get(namespaces + "/" + Lake.namespace(table) + "/tables/" + Lake.name(table));
    }

    void createNamespace(String name) throws IOException {
        call(namespaces, Map.of("namespace", List.of(name)));
    }

    void register(int table, String metadataLocation) throws IOException {
        call(
                namespaces + "/" + Lake.namespace(table) + "/register",
                Map.of("name", Lake.name(table), "metadata-location", metadataLocation));
    }

    byte[] get(String path) throws IOException {
        return call(path, null);
    }

    private byte[] call(String path, @Nullable Object body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Accept", "application/json");
        if (token != null) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        if (body != null) {
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", "application/json");
            try (OutputStream out = connection.getOutputStream()) {
                out.write(JSON.writeValueAsBytes(body));
            }
        }
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] reply = in == null ? new byte[0] : in.readAllBytes();
            if (status != 200) {
                throw new IOException(path + " answered " + status + ": " + new String(reply, StandardCharsets.UTF_8));
            }
            return reply;
        }
    }
}
