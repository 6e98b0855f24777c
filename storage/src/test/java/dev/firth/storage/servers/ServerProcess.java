package dev.firth.storage.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A server in a child process, on a loopback port, with a scratch folder. It ends with this JVM at the latest. */
public final class ServerProcess {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final List<Socket> RESERVATIONS = new CopyOnWriteArrayList<>();

    public interface Launcher {
        ProcessBuilder command(int port, Path folder) throws IOException;
    }

    private ServerProcess() {}

    /** Returns the port, once it accepts connections. */
    public static int start(String name, Launcher launcher) {
        try {
            Path folder = Files.createTempDirectory("firth-" + name);
            Path log = folder.resolve("log");
            int port = reservePort();
            Process process = launcher.command(port, folder)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process, folder)));
            Instant limit = Instant.now().plus(START_LIMIT);
            while (!listens(port)) {
                if (process.waitFor(50, TimeUnit.MILLISECONDS) || Instant.now().isAfter(limit)) {
                    throw new IllegalStateException(name + " did not start:\n" + Files.readString(log));
                }
            }
            return port;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot start " + name, e);
        }
    }

    /** A path that the build recorded. */
    static Path path(String key) throws IOException {
        try (InputStream in = ServerProcess.class.getResourceAsStream("servers.properties")) {
            Properties paths = new Properties();
            paths.load(new InputStreamReader(in, UTF_8));
            return Path.of(paths.getProperty(key)).normalize();
        }
    }

    /** Runs .ci/install-NAME, and returns the folder that it fills. */
    public static Path install(String name) throws IOException {
        Path repository = path("repository");
        Process install = new ProcessBuilder(
                        "sh", repository.resolve(".ci/install-" + name).toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(install.getInputStream().readAllBytes(), UTF_8);
        if (install.onExit().join().exitValue() != 0) {
            throw new IOException(".ci/install-" + name + " failed:\n" + output);
        }
        return repository.resolve(".tools/" + name);
    }

    /**
     * A port on which nothing listens. A connection to it stays open, so the system gives it to no other test while the
     * server starts. The server must bind with {@code SO_REUSEADDR}, as servers do.
     */
    public static int reservePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            RESERVATIONS.add(new Socket(socket.getInetAddress(), socket.getLocalPort()));
            RESERVATIONS.add(socket.accept());
            return socket.getLocalPort();
        }
    }

    private static boolean listens(int port) {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    private static void stop(Process process, Path folder) {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
