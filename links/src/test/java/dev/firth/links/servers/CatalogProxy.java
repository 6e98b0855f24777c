package dev.firth.links.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/** An HTTP proxy on loopback, in front of a REST catalog or of Glue, that records calls and misbehaves on cue. */
public final class CatalogProxy implements AutoCloseable {
    /** The target is the path and the query as sent. Header names are in lower case. */
    public record Call(String method, String target, Map<String, String> headers, String body) {
        public boolean writes() {
            return !method.equals("GET") && !method.equals("HEAD");
        }

        /** Whether it asks a REST catalog for its namespaces or tables. */
        public boolean lists() {
            return !writes() && target.matches(".*/(namespaces|tables)(\\?.*)?");
        }
    }

    public record Answer(int status, Map<String, String> headers, String body) {}

    public interface Upstream {
        Answer send(Call call) throws IOException, InterruptedException;
    }

    public interface Fault {
        /** Null cuts the connection. */
        Answer answer(Call call, Upstream upstream) throws IOException, InterruptedException;
    }

    public static final Fault NONE = (call, upstream) -> upstream.send(call);

    /** The request does not arrive, though the client cannot tell. */
    public static final Fault DOWN = (call, upstream) -> null;

    /** The request arrives, and its reply does not. */
    public static final Fault LOSE_REPLY = (call, upstream) -> {
        upstream.send(call);
        return null;
    };

    private static final Set<String> HOP_HEADERS =
            Set.of("host", "connection", "content-length", "expect", "upgrade", "transfer-encoding", "accept-encoding");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final String upstream;
    private final Loopback server;
    private volatile Fault fault = NONE;

    public CatalogProxy(String upstream) {
        this.upstream = upstream;
        server = new Loopback(new HttpServlet() {
            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
                serve(request, response);
            }
        });
    }

    public static Fault delay(Duration latency) {
        return (call, upstream) -> {
            Thread.sleep(latency.toMillis());
            return upstream.send(call);
        };
    }

    public static Fault reply(int status, String body) {
        return (call, upstream) -> new Answer(status, Map.of(), body);
    }

    /** Such as 429 or 503, with a Retry-After. */
    public static Fault busy(int status, long seconds) {
        return (call, upstream) -> new Answer(status, Map.of("retry-after", Long.toString(seconds)), "");
    }

    /** Applies a fault to some calls, and forwards the others. */
    public static Fault when(Predicate<Call> which, Fault fault) {
        return (call, upstream) -> (which.test(call) ? fault : NONE).answer(call, upstream);
    }

    public static Fault times(int count, Fault fault) {
        AtomicInteger left = new AtomicInteger(count);
        return when(call -> left.getAndDecrement() > 0, fault);
    }

    /**
     * Cuts REST listings into pages of one item.
     *
     * @param next the token that follows the page at an offset. A token is the next offset, and anything after a dash
     */
    public static Fault paged(java.util.function.IntFunction<String> next) {
        return when(Call::lists, (call, upstream) -> {
            Matcher token = Pattern.compile("pageToken=(\\d+)[^&]*").matcher(call.target);
            int offset = token.find() ? Integer.parseInt(token.group(1)) : 0;
            Answer whole = upstream.send(new Call(call.method, token.replaceAll(""), call.headers, ""));
            Map<?, ?> fields = Json.parseObject(whole.body);
            String field = fields.containsKey("namespaces") ? "namespaces" : "identifiers";
            if (!(fields.get(field) instanceof List<?> items)) {
                return whole;
            }
            List<?> page = items.stream().skip(offset).limit(1).toList();
            String following = offset + 1 < items.size() ? next.apply(offset) : null;
            return new Answer(200, Map.of(), Json.write(Json.object(field, page, "next-page-token", following)));
        });
    }

    public String uri() {
        return server.uri();
    }

    /** From now on. */
    public void set(Fault next) {
        fault = next;
    }

    /** The calls since this was last asked. */
    public List<Call> takeCalls() {
        List<Call> taken = new ArrayList<>();
        for (Call call = calls.poll(); call != null; call = calls.poll()) {
            taken.add(call);
        }
        return taken;
    }

    @Override
    public void close() {
        server.close();
    }

    private void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Map<String, String> headers = new TreeMap<>();
        Collections.list(request.getHeaderNames())
                .forEach(name -> headers.put(name.toLowerCase(Locale.ROOT), request.getHeader(name)));
        String query = request.getQueryString();
        Call call = new Call(
                request.getMethod(),
                request.getRequestURI() + (query == null ? "" : "?" + query),
                headers,
                new String(request.getInputStream().readAllBytes(), UTF_8));
        calls.add(call);
        Answer answer;
        try {
            answer = fault.answer(call, this::forward);
        } catch (InterruptedException stopped) {
            answer = null;
        }
        if (answer == null) {
            ServletContextRequest.getServletContextRequest(request)
                    .getConnectionMetaData()
                    .getConnection()
                    .getEndPoint()
                    .close();
            return;
        }
        response.setStatus(answer.status);
        answer.headers.forEach(response::setHeader);
        response.getOutputStream().write(answer.body.getBytes(UTF_8));
    }

    private Answer forward(Call call) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream + call.target))
                .method(call.method, HttpRequest.BodyPublishers.ofString(call.body));
        call.headers.forEach((name, value) -> {
            if (!HOP_HEADERS.contains(name)) {
                request.header(name, value);
            }
        });
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        Map<String, String> headers = new TreeMap<>();
        reply.headers().map().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        headers.keySet().removeAll(HOP_HEADERS);
        return new Answer(reply.statusCode(), headers, reply.body());
    }
}
