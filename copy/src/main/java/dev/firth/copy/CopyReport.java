package dev.firth.copy;

import dev.firth.parity.CompareReport;
import dev.firth.rows.Pin;
import dev.firth.rows.sink.Loaded;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a copy did, or in a dry run would do.
 *
 * @param rowsRead with the rejected ones
 * @param route {@code streamed} through Firth, {@code direct} by one {@code COPY INTO}, or {@code staged}
 * @param plan the columns, steps and statements, with secrets masked
 * @param proof absent unless one was asked for
 */
public record CopyReport(
        Outcome outcome,
        String route,
        String sourceFormat,
        Pin sourcePin,
        String sinkFormat,
        long rowsRead,
        long rowsRejected,
        Loaded loaded,
        List<String> plan,
        @Nullable CompareReport proof,
        List<String> warnings,
        Duration took) {
    /** How it ended. */
    public enum Outcome {
        COPIED,
        NO_NEW_DATA,
        PLANNED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Inserted and updated. */
    public long rowsWritten() {
        return loaded.inserted() + loaded.updated();
    }

    /** 0, unless the proof failed or proved nothing. */
    public int exitCode() {
        return proof == null ? 0 : proof.status().exitCode();
    }
}
