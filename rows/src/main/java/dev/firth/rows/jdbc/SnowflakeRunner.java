package dev.firth.rows.jdbc;

import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends statements, or in a dry run notes them, so that a plan and a run come from the same code. */
final class SnowflakeRunner {
    private static final Pattern SAS = Pattern.compile("AZURE_SAS_TOKEN\\s*=\\s*'[^']*'", Pattern.CASE_INSENSITIVE);

    private final @Nullable Session session;
    private final List<String> noted = new ArrayList<>();

    private SnowflakeRunner(@Nullable Session session) {
        this.session = session;
    }

    static SnowflakeRunner on(Session session) {
        return new SnowflakeRunner(session);
    }

    static SnowflakeRunner dry() {
        return new SnowflakeRunner(null);
    }

    boolean isDry() {
        return session == null;
    }

    /** With secrets masked. */
    List<String> noted() {
        Redactor signatures = new Redactor();
        return noted.stream()
                .map(sql -> signatures.redact(SAS.matcher(sql).replaceAll("AZURE_SAS_TOKEN = '****'")))
                .toList();
    }

    /** A step that is no statement. */
    void note(String step) {
        noted.add("-- " + step);
    }

    void run(String sql) {
        Session open = session;
        if (open == null) {
            noted.add(sql);
        } else {
            open.call(() -> open.update(sql));
        }
    }

    /** The answer, by the names of its columns in lower case. A dry run has none. */
    List<Map<String, String>> ask(String sql, String... wanted) {
        Session open = session;
        if (open == null) {
            noted.add(sql);
            return List.of();
        }
        return open.call(() -> NamedRows.read(open, sql, wanted));
    }

    /** For tidying up, which has to be tried after an interrupt too, and must fail no run. Tells whether it worked. */
    static boolean quietly(Runnable work) {
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
            return true;
        } catch (FirthException unwanted) {
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static long sum(List<Map<String, String>> rows, String column) {
        return rows.stream()
                .map(row -> row.getOrDefault(column, ""))
                .mapToLong(count -> count.isEmpty() ? 0 : Long.parseLong(count))
                .sum();
    }
}
