package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firth.rows.servers.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Stands before a test's own PostgreSQL, and closes the connection in place of passing on the reply to a COMMIT. */
final class CommitCutter implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"));
    private final boolean staysDown;
    private final CompletableFuture<Void> deaf = new CompletableFuture<>();
    private volatile boolean cut;

    CommitCutter(int port, boolean staysDown) throws IOException {
        this.staysDown = staysDown;
        start(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(listener.getInetAddress(), port);
                    start(() -> pass(client, server, false));
                    start(() -> pass(server, client, true));
                }
            } finally {
                deaf.complete(null);
            }
        });
    }

    private static void start(Callable<Boolean> work) {
        Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    private boolean pass(Socket from, Socket to, boolean replies) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int count = from.getInputStream().read(buffer);
                    count > 0;
                    count = from.getInputStream().read(buffer)) {
                if (replies && new String(buffer, 0, count, ISO_8859_1).contains("COMMIT\0")) {
                    cut = true;
                    if (staysDown) {
                        close();
                    }
                    break;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
            return true;
        }
    }

    Database before(Database database) {
        return database.with("port", Integer.toString(listener.getLocalPort()));
    }

    boolean hasCut() {
        return cut;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        // The port takes connections for as long as a thread is inside accept.
        deaf.join();
    }
}
