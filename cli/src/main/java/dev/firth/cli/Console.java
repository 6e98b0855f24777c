package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;

/** Where a command speaks. Results go to stdout; progress, warnings and errors for people go to stderr. */
final class Console {
    private static final String ERASE_LINE = "\r\u001b[K";

    /** Runs over fewer files or rows end before progress would be seen. */
    private static final long FEW = 1000;

    final PrintWriter out;
    final PrintWriter err;
    private final boolean terminal;
    private boolean showsProgress;

    Console(PrintWriter out, PrintWriter err, boolean terminal) {
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String grouped(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    static String bytes(long size) {
        int power = size < 1024 ? 0 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(size)) / 10;
        return power == 0
                ? count(size, "byte")
                : String.format(
                        Locale.ROOT, "%.1f %ciB", size / (double) (1L << (10 * power)), "KMGTPE".charAt(power - 1));
    }

    void line(String text) {
        print(out, text);
    }

    /** A line of a description, after a label of at most nine characters. */
    void row(String label, String text) {
        line(label + " ".repeat(10 - label.length()) + text);
    }

    void json(Map<String, ?> object) {
        write(out, Json.write(object));
    }

    void warning(String text) {
        print(err, "Warning: " + text);
    }

    void error(FirthException failure) {
        error(failure.code().name(), failure.getMessage(), failure.hint());
    }

    /** The problems of a pipeline or a mapping come as indented lines. Any other line break is shown as the character it is. */
    void error(String code, String message, String hint) {
        String text = "Error " + code + ": " + message;
        boolean isList = code.equals(ErrorCode.INVALID_PIPELINE.name())
                || (code.equals(ErrorCode.USAGE.name()) && message.contains(" problems:\n  "));
        for (String line : isList ? text.split("\n(?=  )", -1) : new String[] {text}) {
            print(err, line);
        }
        print(err, "Hint: " + hint);
    }

    synchronized void progress(long done, String noun) {
        if (terminal && done >= FEW) {
            err.print(ERASE_LINE + count(done, noun) + " so far");
            err.flush();
            showsProgress = true;
        }
    }

    /** Whether a person types the input and sees the output. */
    boolean isInteractive() {
        return terminal && Boolean.getBoolean("firth.keyboard");
    }

    /** Names come from tables that others write, so their control characters must not reach a terminal. */
    static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c)) {
                safe.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    private void print(PrintWriter writer, String text) {
        write(writer, safe(text));
    }

    private synchronized void write(PrintWriter writer, String line) {
        if (showsProgress) {
            err.print(ERASE_LINE);
            err.flush();
            showsProgress = false;
        }
        writer.println(line);
        writer.flush();
    }
}
