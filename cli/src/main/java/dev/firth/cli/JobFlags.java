package dev.firth.cli;

import dev.firth.catalog.jobs.Jobs;
import dev.firth.catalog.runner.Runner;
import dev.firth.copy.Durations;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The flags that limit a server's runs of mappings and pipelines. */
final class JobFlags {
    private static final int LEAST_MEMORY_MB = 256;
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(5);
    private static final Duration LONGEST = Duration.ofDays(30);

    @Option(
            names = "--job-slots",
            order = 28,
            paramLabel = "N",
            description = "How many mappings and pipelines run here at a time. Default: 2.")
    int slots = 2;

    @Option(
            names = "--job-memory",
            order = 28,
            paramLabel = "MB",
            description = "The memory that one run may use. Default: ${DEFAULT-VALUE}.")
    int memory = (int) (Runner.MEMORY >> 20);

    @Option(
            names = "--job-disk",
            order = 28,
            paramLabel = "MB",
            description = "The temporary disk that one run may use. Default: ${DEFAULT-VALUE}.")
    int disk = (int) (Runner.DISK >> 20);

    @Option(
            names = "--job-timeout",
            order = 28,
            paramLabel = "TIME",
            description = "The time that one run may take, unless its job says. Default: 12h.")
    String timeout = "12h";

    @Option(
            names = "--job-lease",
            order = 28,
            paramLabel = "TIME",
            description = "How long this server may be silent before its runs count as lost. Default: 60s.")
    String lease = "60s";

    /** The flags' values, once checked. */
    record Limits(int slots, long memory, long disk, Duration timeout, Duration lease) {
        Jobs.Settings settings(
                ObjectStore files,
                Home home,
                Session session,
                String url,
                Duration interval,
                Consumer<Throwable> bugs) {
            return new Jobs.Settings(
                    new Runner.Settings(
                            files,
                            home.folder(),
                            session.environment(),
                            memory,
                            disk,
                            lease.dividedBy(10).multipliedBy(7)),
                    host() + ":" + URI.create(url).getPort(),
                    slots,
                    timeout,
                    lease,
                    interval,
                    bugs);
        }
    }

    Limits limits() {
        require(slots >= 0, "--job-slots", "0 or more");
        require(memory >= LEAST_MEMORY_MB, "--job-memory", "at least " + LEAST_MEMORY_MB);
        require(disk >= 1, "--job-disk", "at least 1");
        return new Limits(
                slots,
                (long) memory << 20,
                (long) disk << 20,
                time("--job-timeout", timeout, Duration.ofSeconds(1)),
                time("--job-lease", lease, SHORTEST_LEASE));
    }

    private static Duration time(String flag, String text, Duration least) {
        Duration time = Durations.parse(flag, text);
        require(time.compareTo(least) >= 0 && time.compareTo(LONGEST) <= 0, flag, least.toSeconds() + "s to 30d");
        return time;
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }

    private static void require(boolean holds, String flag, String range) {
        if (!holds) {
            throw new FirthException(ErrorCode.USAGE, flag + " is out of range", "Give " + range);
        }
    }
}
