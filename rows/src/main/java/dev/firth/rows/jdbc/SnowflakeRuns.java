package dev.firth.rows.jdbc;

import dev.firth.formats.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names what a run leaves in shared places, so that a later run can tell whether it is dead. */
final class SnowflakeRuns {
    static final Pattern NAME = Pattern.compile("(\\d{1,12})_(\\p{XDigit}{8})_(\\d{1,10})_\\p{XDigit}{8}");

    private static final Duration LONGEST = Duration.ofDays(1);
    private static final String MACHINE = machine();

    private SnowflakeRuns() {}

    static String next() {
        return name(Instant.now(), ProcessHandle.current().pid());
    }

    static String name(Instant started, long process) {
        return started.getEpochSecond() + "_" + MACHINE + "_" + process + "_" + digits(UUID.randomUUID());
    }

    /** Whether its process on this machine has ended, or it started elsewhere more than a day ago. */
    static boolean isDead(String name) {
        Matcher run = NAME.matcher(name);
        if (!run.matches()) {
            return false;
        }
        return (run.group(2).equals(MACHINE)
                        && ProcessHandle.of(Long.parseLong(run.group(3))).isEmpty())
                || Instant.ofEpochSecond(Long.parseLong(run.group(1)))
                        .plus(LONGEST)
                        .isBefore(Instant.now());
    }

    /** The same only where process ids mean the same, which containers of one name do not promise. */
    private static String machine() {
        try {
            return digits(Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid")));
        } catch (IOException notLinux) {
            return digits(UUID.randomUUID());
        }
    }

    private static String digits(Object seed) {
        return Fingerprint.of(seed).substring(0, 8);
    }
}
