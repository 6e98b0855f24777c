package dev.firth.query.child;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The parent as its child sees it. Safe for many threads. */
public final class Link {
    /** The JVM's own memory, and that of native code. */
    public static final long OVERHEAD = 384L << 20;

    private static final Path STATUS = Path.of("/proc/self/status");

    private final Channel channel = new Channel(System.in, new FileOutputStream(FileDescriptor.out));
    private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    private final Map<Long, CompletableFuture<Message>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();

    private Link() {}

    /** Takes over this process's pipes, and ends it should it ever hold more memory than the ceiling. */
    public static Link open(long ceiling) {
        Link link = new Link();
        System.setOut(System.err);
        Child.daemon(() -> {
                    while (resident() <= ceiling) {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
                    }
                    link.halt(Child.OUT_OF_MEMORY);
                })
                .start();
        return link;
    }

    /** This process's memory in bytes, or 0 where the system does not tell. */
    public static long resident() {
        try {
            for (String line : Files.readAllLines(STATUS, ISO_8859_1)) {
                if (line.startsWith("RssAnon:")) {
                    return Long.parseLong(line.replaceAll("\\D", "")) << 10;
                }
            }
            return 0;
        } catch (IOException notLinux) {
            return 0;
        }
    }

    public Path folder() {
        return folder;
    }

    /** Passes on all that is no answer. It ends the process once the parent has closed its pipe, or died. */
    public void listen(Consumer<Message> orders) {
        try {
            for (Message message = channel.receive(); message != null; message = channel.receive()) {
                CompletableFuture<Message> asker = awaited.remove(message.id());
                if (message.kind() != Message.Kind.ANSWER) {
                    orders.accept(message);
                } else if (asker != null) {
                    asker.complete(message);
                }
            }
        } finally {
            halt(0);
        }
    }

    public void halt(int status) {
        Child.delete(folder);
        Runtime.getRuntime().halt(status);
    }

    public void tell(Message message) {
        channel.send(message);
    }

    /** An interrupt ends the wait for the answer. */
    public Message ask(Message.Kind kind, Map<?, ?> fields) {
        try {
            return send(kind, fields, new byte[0]).get().orThrow();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FirthException(ErrorCode.INTERRUPTED, "It was cancelled", "Run it again");
        } catch (ExecutionException e) {
            throw FirthException.of(e);
        }
    }

    /** No interrupt ends this wait, so that a write's outcome is known, and a cancelled task can clean up. */
    public Message insist(Message.Kind kind, Map<?, ?> fields, byte[] body) {
        return send(kind, fields, body).join().orThrow();
    }

    private CompletableFuture<Message> send(Message.Kind kind, Map<?, ?> fields, byte[] body) {
        long id = ids.incrementAndGet();
        CompletableFuture<Message> answer = new CompletableFuture<>();
        awaited.put(id, answer);
        channel.send(new Message(kind, id, fields, body));
        return answer;
    }
}
