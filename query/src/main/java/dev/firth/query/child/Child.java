package dev.firth.query.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A child JVM as its parent sees it. It has a folder of its own, and none of the parent's environment. */
public final class Child implements AutoCloseable {
    /** The status with which a JVM leaves on {@code ExitOnOutOfMemoryError}. */
    public static final int OUT_OF_MEMORY = 3;

    /** What {@link #next} gives once the child has closed its pipe. */
    public static final Message GONE = new Message(Message.Kind.DONE, -1, Map.of());

    private static final int SWEEPS = 10;
    private static final String ARCHIVE = "-XX:SharedArchiveFile=";

    /** The parent's flags that hold no secret, and that a child needs to start as fast and as quietly. */
    private static final Pattern INHERITED =
            Pattern.compile("-XX:\\+IgnoreUnrecognizedVMOptions|-Dhttp\\.maxConnections=.*"
                    + "|--enable-native-access=.*|--sun-misc-unsafe-memory-access=.*");

    private final Path folder;
    private final Process process;
    private final Channel channel;
    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();

    private Child(Path folder, Process process) {
        this.folder = folder;
        this.process = process;
        this.channel = new Channel(process.getInputStream(), process.getOutputStream());
    }

    /**
     * Starts a class of the parent's class path. Anyone on the machine can read the flags and the arguments.
     *
     * @param purpose a word for its folder's name
     */
    public static Child start(
            String purpose, List<String> flags, Map<String, String> environment, Class<?> main, String... arguments) {
        Path folder = null;
        try {
            folder = Files.createTempDirectory("firth-" + purpose + "-").toRealPath();
            String classPath = Arrays.stream(
                            System.getProperty("java.class.path").split(File.pathSeparator, -1))
                    .map(entry -> new File(entry).getAbsolutePath())
                    .collect(Collectors.joining(File.pathSeparator));
            // In a file, since a class path may be longer than one argument may.
            Files.writeString(
                    folder.resolve("flags"),
                    "-cp \"" + classPath.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "@flags",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-XX:-UsePerfData",
                    "-XX:+DisplayVMOutputToStderr",
                    "-Xlog:disable",
                    "-Duser.timezone=UTC",
                    "-Djava.io.tmpdir=" + folder));
            command.addAll(inheritedFlags());
            command.addAll(flags);
            command.add(main.getName());
            command.addAll(List.of(arguments));
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectError(folder.resolve("log").toFile());
            builder.environment().keySet().removeIf(name -> !name.equalsIgnoreCase("SystemRoot"));
            builder.environment().putAll(environment);
            builder.environment().put("LC_ALL", "C.UTF-8");
            Child child = new Child(folder, builder.start());
            daemon(child::listen).start();
            return child;
        } catch (IOException e) {
            if (folder != null) {
                delete(folder);
            }
            throw FirthException.of(new UncheckedIOException(e));
        }
    }

    public static Thread daemon(Runnable task) {
        Thread thread = Threads.daemon("firth-child", task);
        // DuckDB's own threads have none to pass on, and Iceberg loads classes through it.
        thread.setContextClassLoader(Child.class.getClassLoader());
        return thread;
    }

    /** Parent and child both clean up, since either may be killed, and a child does so while its task still runs. */
    public static void delete(Path folder) {
        delete(folder, path -> path.toFile().delete());
    }

    static void delete(Path folder, Consumer<Path> remove) {
        for (int sweep = 0; sweep < SWEEPS && Files.exists(folder); sweep++) {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).forEach(remove);
            } catch (IOException | UncheckedIOException gone) {
                // A file went while it was listed.
            }
        }
    }

    public Path folder() {
        return folder;
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** It waits while the child does not read. False once the child is gone. */
    public boolean send(Message message) {
        return channel.send(message);
    }

    /** Sends the answer, or else why there is none. */
    public void answer(Message question, Supplier<Message> answer) {
        Message reply;
        try {
            reply = answer.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            reply = question.reply(Message.of(FirthException.of(e)));
        }
        channel.send(reply);
    }

    /** Null if the child says nothing for so long. */
    public @Nullable Message next(long nanos) throws InterruptedException {
        return inbox.poll(nanos, TimeUnit.NANOSECONDS);
    }

    /** The bytes in its folder. Where the system tells, these include the files that it has unlinked and holds open. */
    public long diskUse() {
        Path open = Path.of("/proc", Long.toString(process.pid()), "fd");
        return size(folder.toFile())
                + Stream.ofNullable(open.toFile().listFiles())
                        .flatMap(Arrays::stream)
                        .filter(this::isUnlinked)
                        .mapToLong(File::length)
                        .sum();
    }

    /** Of a child that is {@link #GONE}. */
    public int exitStatus() throws InterruptedException {
        if (!process.waitFor(5, TimeUnit.SECONDS)) {
            kill();
        }
        return process.waitFor();
    }

    /** The start of what it wrote to stderr, in one line. */
    public String lastWords() {
        try (InputStream log = Files.newInputStream(folder.resolve("log"))) {
            return new String(log.readNBytes(300), UTF_8).strip().replaceAll("\\s+", " ");
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns at once. */
    public void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        process.onExit().join();
        delete(folder);
    }

    private static List<String> inheritedFlags() {
        List<String> flags = new ArrayList<>();
        for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            if (flag.startsWith(ARCHIVE)) {
                flags.add(ARCHIVE + new File(flag.substring(ARCHIVE.length())).getAbsolutePath());
            } else if (INHERITED.matcher(flag).matches()) {
                flags.add(flag);
            }
        }
        return flags;
    }

    private static long size(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Arrays.stream(inside).mapToLong(Child::size).sum();
    }

    private boolean isUnlinked(File descriptor) {
        try {
            Path target = Files.readSymbolicLink(descriptor.toPath());
            return target.startsWith(folder) && target.toString().endsWith(" (deleted)");
        } catch (IOException closed) {
            return false;
        }
    }

    private void listen() {
        try {
            for (Message message = channel.receive(); message != null; message = channel.receive()) {
                inbox.add(message);
            }
        } finally {
            inbox.add(GONE);
        }
    }
}
