package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * The XML API and token service of GCS, in memory, with the habits that set it apart from S3: it ignores {@code
 * If-None-Match} on a put, rejects {@code x-amz} headers, and answers 404 to deleting nothing. Pages hold 3 objects.
 */
final class FakeGcs implements AutoCloseable {
    static final String TOKEN = "ya29.fake-access-token";
    private static final int PAGE = 3;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 50);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, NavigableMap<String, byte[]>> buckets = new ConcurrentHashMap<>();
    private final Map<String, NavigableMap<Integer, byte[]>> uploads = new ConcurrentHashMap<>();
    private final KeyPair keys = newKeys();

    FakeGcs() throws IOException, GeneralSecurityException {
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    Location newBucket() {
        String name = "bucket-" + buckets.size();
        buckets.put(name, new ConcurrentSkipListMap<>());
        return Location.parse("gs://" + name);
    }

    /** Writes a service account's key, which only this server trusts. */
    Path writeKey(Path file, int tokenPort) throws IOException {
        String pem = Base64.getEncoder().encodeToString(keys.getPrivate().getEncoded());
        return Files.writeString(file, """
                {"type": "service_account", "client_id": "1", "client_email": "firth@example.invalid",
                 "private_key_id": "1", "token_uri": "http://127.0.0.1:%s/token",
                 "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
                """.formatted(tokenPort, pem));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange call) throws IOException {
        try (call) {
            byte[] body = call.getRequestBody().readAllBytes();
            String[] path = call.getRequestURI().getPath().split("/", 3);
            if (path[1].equals("token")) {
                token(call, fields(new String(body, UTF_8)).get("assertion"));
            } else if (call.getRequestHeaders().keySet().stream().anyMatch(name -> name.startsWith("X-amz-"))) {
                error(call, 400, "ExcessHeaderValues");
            } else if (call.getRequestMethod().startsWith("P") && header(call, "Content-Length") == null) {
                error(call, 411, "MissingContentLength");
            } else if (!("Bearer " + TOKEN).equals(header(call, "Authorization"))) {
                error(call, 401, "AuthenticationRequired");
            } else if (!buckets.containsKey(path[1])) {
                error(call, 404, "NoSuchBucket");
            } else if (path.length < 3 || path[2].isEmpty()) {
                list(call, buckets.get(path[1]));
            } else {
                object(call, buckets.get(path[1]), path[2], body);
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private void token(HttpExchange call, String jwt) throws IOException, GeneralSecurityException {
        int dot = jwt.lastIndexOf('.');
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(keys.getPublic());
        signature.update(jwt.substring(0, dot).getBytes(UTF_8));
        if (signature.verify(Base64.getUrlDecoder().decode(jwt.substring(dot + 1)))) {
            send(call, 200, "{\"access_token\": \"" + TOKEN + "\", \"expires_in\": 3600}");
        } else {
            send(call, 400, "{\"error\": \"invalid_grant\"}");
        }
    }

    private void object(HttpExchange call, Map<String, byte[]> objects, String key, byte[] body) throws IOException {
        Map<String, String> query = fields(call.getRequestURI().getRawQuery());
        String method = call.getRequestMethod();
        byte[] stored = objects.get(key);
        if (query.containsKey("uploads")) {
            String id = UUID.randomUUID().toString();
            uploads.put(id, new ConcurrentSkipListMap<>());
            send(
                    call,
                    200,
                    "<InitiateMultipartUploadResult>" + tag("UploadId", id) + "</InitiateMultipartUploadResult>");
        } else if (query.containsKey("uploadId")) {
            multipart(call, query, body, content -> objects.put(key, content));
        } else if (method.equals("PUT") && "0".equals(header(call, "x-goog-if-generation-match"))) {
            send(call, objects.putIfAbsent(key, body) == null ? 200 : 412, "");
        } else if (method.equals("PUT")) {
            objects.put(key, body);
            send(call, 200, "");
        } else if (stored == null) {
            error(call, 404, "NoSuchKey");
        } else if (method.equals("DELETE")) {
            objects.remove(key);
            send(call, 204, "");
        } else {
            read(call, stored);
        }
    }

    private void multipart(HttpExchange call, Map<String, String> query, byte[] body, Consumer<byte[]> publish)
            throws IOException {
        NavigableMap<Integer, byte[]> parts = uploads.get(query.get("uploadId"));
        if (parts == null) {
            error(call, 404, "NoSuchUpload");
        } else if (call.getRequestMethod().equals("PUT")) {
            parts.put(Integer.valueOf(query.get("partNumber")), body);
            call.getResponseHeaders().set("ETag", "\"part\"");
            send(call, 200, "");
        } else {
            uploads.remove(query.get("uploadId"));
            if (call.getRequestMethod().equals("POST")) {
                ByteArrayOutputStream whole = new ByteArrayOutputStream();
                parts.values().forEach(whole::writeBytes);
                publish.accept(whole.toByteArray());
            }
            send(call, 200, "<CompleteMultipartUploadResult><ETag>whole</ETag></CompleteMultipartUploadResult>");
        }
    }

    private static void read(HttpExchange call, byte[] stored) throws IOException {
        call.getResponseHeaders().set("ETag", "\"" + System.identityHashCode(stored) + '"');
        call.getResponseHeaders()
                .set(
                        "Last-Modified",
                        DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                Instant.now().atOffset(ZoneOffset.UTC)));
        if (call.getRequestMethod().equals("HEAD")) {
            call.getResponseHeaders().set("Content-Length", String.valueOf(stored.length));
            call.sendResponseHeaders(200, -1);
            return;
        }
        String[] range = header(call, "Range").split("[=-]", -1);
        long first = Long.parseLong(range[1]);
        long last = Math.min(stored.length - 1, range[2].isEmpty() ? Long.MAX_VALUE : Long.parseLong(range[2]));
        if (first >= stored.length) {
            error(call, 416, "InvalidRange");
            return;
        }
        call.getResponseHeaders().set("Content-Range", "bytes " + first + '-' + last + '/' + stored.length);
        call.sendResponseHeaders(206, last - first + 1);
        call.getResponseBody().write(stored, (int) first, (int) (last - first + 1));
    }

    private static void list(HttpExchange call, NavigableMap<String, byte[]> objects) throws IOException {
        Map<String, String> query = fields(call.getRequestURI().getRawQuery());
        String prefix = query.getOrDefault("prefix", "");
        String after = query.containsKey("continuation-token")
                ? new String(Base64.getDecoder().decode(query.get("continuation-token")), UTF_8)
                : query.getOrDefault("start-after", "");
        List<String> keys = objects.tailMap(after, false).keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .filter(key -> !query.containsKey("delimiter") || key.indexOf('/', prefix.length()) < 0)
                .toList();
        StringBuilder page = new StringBuilder(tag("EncodingType", "url") + tag("IsTruncated", keys.size() > PAGE));
        if (keys.size() > PAGE) {
            page.append(tag(
                    "NextContinuationToken",
                    Base64.getEncoder().encodeToString(keys.get(PAGE - 1).getBytes(UTF_8))));
        }
        for (String key : keys.subList(0, Math.min(PAGE, keys.size()))) {
            page.append(tag(
                    "Contents",
                    tag("Key", URLEncoder.encode(key, UTF_8))
                            + tag("Size", objects.get(key).length)
                            + tag("LastModified", Instant.now())));
        }
        objects.keySet().stream()
                .filter(key -> query.containsKey("delimiter")
                        && key.startsWith(prefix)
                        && key.indexOf('/', prefix.length()) >= 0)
                .map(key -> key.substring(0, key.indexOf('/', prefix.length()) + 1))
                .distinct()
                .forEach(folder -> page.append(tag("CommonPrefixes", tag("Prefix", URLEncoder.encode(folder, UTF_8)))));
        send(call, 200, tag("ListBucketResult", page));
    }

    private static String tag(String name, Object content) {
        return "<" + name + '>' + content + "</" + name + '>';
    }

    private static String header(HttpExchange call, String name) {
        return call.getRequestHeaders().getFirst(name);
    }

    private static Map<String, String> fields(String query) {
        Map<String, String> fields = new HashMap<>();
        for (String field : Objects.requireNonNullElse(query, "").split("&")) {
            String[] pair = field.split("=", 2);
            fields.put(pair[0], pair.length < 2 ? "" : URLDecoder.decode(pair[1], UTF_8));
        }
        return fields;
    }

    private static void error(HttpExchange call, int status, String code) throws IOException {
        send(call, status, tag("Error", tag("Code", code) + tag("Message", code)));
    }

    private static void send(HttpExchange call, int status, String body) throws IOException {
        byte[] bytes = (call.getRequestMethod().equals("HEAD") ? "" : body).getBytes(UTF_8);
        call.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        if (bytes.length > 0) {
            call.getResponseBody().write(bytes);
        }
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }
}
