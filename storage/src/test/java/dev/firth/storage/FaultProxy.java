package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback HTTP proxy that records requests and misbehaves on cue. With no upstream it is a scripted server. */
final class FaultProxy implements AutoCloseable {
    /** Header names are in lower case. */
    record Request(String method, String target, Map<String, String> headers, byte[] body) {}

    /** What to do with one request. The connection closes afterwards. */
    interface Action {
        void perform(Request request, Callable<byte[]> upstream, Socket client) throws Exception;
    }

    static final Action FORWARD =
            (request, upstream, client) -> client.getOutputStream().write(upstream.call());
    static final Action DROP_REQUEST = (request, upstream, client) -> {};
    static final Action DROP_REPLY = (request, upstream, client) -> upstream.call();
    static final Action STALL =
            (request, upstream, client) -> client.getInputStream().read();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Action> script = new ConcurrentLinkedQueue<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final int upstreamPort;
    private final CompletableFuture<Void> deaf = new CompletableFuture<>();
    private volatile Action otherwise = FORWARD;

    FaultProxy() throws IOException {
        this(0);
        otherwise = DROP_REQUEST;
    }

    FaultProxy(int upstreamPort) throws IOException {
        this.upstreamPort = upstreamPort;
        threads.submit(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    threads.submit(() -> serve(client));
                }
            } finally {
                deaf.complete(null);
            }
        });
    }

    static Action reply(int status, String body, String... headers) {
        return (request, upstream, client) -> {
            StringBuilder text = new StringBuilder("HTTP/1.1 " + status + " Scripted\r\nConnection: close\r\n");
            for (String header : headers) {
                text.append(header).append("\r\n");
            }
            text.append("Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n");
            client.getOutputStream().write((text + (request.method().equals("HEAD") ? "" : body)).getBytes(UTF_8));
        };
    }

    /** An error as all three providers write it. */
    static Action error(int status, String code, String message) {
        return reply(
                status,
                "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>",
                "Content-Type: application/xml",
                "x-ms-error-code: " + code);
    }

    /** Forwards, but sends only so many bytes of the reply's body. */
    static Action cutAfter(int bodyBytes) {
        return (request, upstream, client) -> {
            byte[] reply = upstream.call();
            int body = new String(reply, StandardCharsets.ISO_8859_1).indexOf("\r\n\r\n") + 4;
            client.getOutputStream().write(reply, 0, Math.min(reply.length, body + bodyBytes));
        };
    }

    static Action both(Action first, Action second) {
        return (request, upstream, client) -> {
            first.perform(request, upstream, client);
            second.perform(request, upstream, client);
        };
    }

    /** Queues one action for each of the next requests. */
    void next(Action... actions) {
        script.addAll(List.of(actions));
    }

    /** Sets what happens when the queue is empty. */
    void always(Action action) {
        otherwise = action;
    }

    List<Request> requests() {
        return requests;
    }

    int port() {
        return listener.getLocalPort();
    }

    String endpoint() {
        return "http://127.0.0.1:" + port();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        // The port takes connections for as long as a thread is inside accept.
        deaf.join();
        threads.shutdownNow();
    }

    private Request serve(Socket client) throws Exception {
        try (client) {
            InputStream in = new BufferedInputStream(client.getInputStream());
            String[] start = line(in).split(" ");
            Map<String, String> headers = new LinkedHashMap<>();
            for (String line = line(in); !line.isEmpty(); line = line(in)) {
                String[] header = line.split(":", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1].strip());
            }
            if (headers.remove("expect") != null) {
                client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
            }
            byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
            Request request = new Request(start[0], start[1], headers, body);
            requests.add(request);
            Objects.requireNonNullElse(script.poll(), otherwise).perform(request, () -> forward(request), client);
            return request;
        }
    }

    private byte[] forward(Request request) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), upstreamPort)) {
            StringBuilder head = new StringBuilder(request.method() + ' ' + request.target() + " HTTP/1.1\r\n");
            Map<String, String> headers = new LinkedHashMap<>(request.headers());
            headers.put("connection", "close");
            headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
            server.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
            server.getOutputStream().write(request.body());
            return server.getInputStream().readAllBytes();
        }
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException();
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }
}
