package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Forwards TCP on loopback, and on cue cuts the connection that carries a call. */
final class ThriftProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicReference<String> doomed = new AtomicReference<>();
    private volatile boolean delivers;

    ThriftProxy(int upstream) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), upstream);
                AtomicBoolean losesReply = new AtomicBoolean();
                threads.submit(() -> pump(client, server, chunk -> {
                    String call = doomed.get();
                    losesReply.set(call != null && chunk.contains(call) && doomed.compareAndSet(call, null));
                    return !losesReply.get() || delivers;
                }));
                threads.submit(() -> pump(server, client, chunk -> !losesReply.get()));
            }
        });
    }

    /** @param deliver whether the server gets the call, so that only the reply is lost */
    void cutOnce(String call, boolean deliver) {
        delivers = deliver;
        doomed.set(call);
    }

    String uri() {
        return "thrift://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private static Void pump(Socket from, Socket to, Predicate<String> passes) throws IOException {
        try (from;
                to) {
            byte[] buffer = new byte[1 << 16];
            for (int count;
                    (count = from.getInputStream().read(buffer)) > 0
                            && passes.test(new String(buffer, 0, count, UTF_8)); ) {
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        return null;
    }
}
