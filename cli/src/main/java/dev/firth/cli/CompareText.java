package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.parity.CompareReport;
import dev.firth.parity.CompareReport.Counts;
import dev.firth.parity.CompareReport.Difference;
import dev.firth.rows.Pin;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A comparison's report for people. */
final class CompareText {
    private static final int WIDEST_VALUE = 80;
    /** How much of two long values is shown before the place where they part. */
    private static final int CONTEXT = 30;

    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cf}\\p{Cs}\\p{Z}&&[^ ]]");

    private CompareText() {}

    static List<String> lines(CompareReport report, @Nullable String diffFile) {
        List<String> lines = new ArrayList<>();
        Counts counts = report.counts();
        lines.add(report.status() + ": " + verdict(report));
        lines.add("  left   " + table(report.left(), report.hash(), counts == null ? null : (Long) counts.left()));
        lines.add("  right  " + table(report.right(), report.hash(), counts == null ? null : (Long) counts.right()));
        for (CompareReport.SchemaDifference difference : report.schemaDifferences()) {
            lines.add("  " + difference.column() + ": " + Objects.requireNonNullElse(difference.left(), "absent")
                    + " on the left, " + Objects.requireNonNullElse(difference.right(), "absent") + " on the right");
        }
        if (!report.schemaDifferences().isEmpty()) {
            lines.add("Pair columns with --map LEFT=RIGHT, or leave them out with --exclude");
        }
        list(lines, "Changed rows by column: ", entries(report.changedColumns(), " "));
        report.differences().forEach(difference -> describe(difference, lines));
        long unlisted = counts == null
                ? 0
                : counts.onlyLeft()
                        + counts.onlyRight()
                        + counts.changed()
                        - report.differences().size();
        if (unlisted > 0) {
            lines.add("  and " + Console.grouped(unlisted) + " more"
                    + (diffFile == null ? ". --diff FILE writes them all" : ", all in " + diffFile));
        }
        if (report.recheck() != null) {
            lines.add("Recheck at " + report.recheck().left() + " and "
                    + report.recheck().right() + ": "
                    + Console.grouped(report.recheck().late()) + " late, "
                    + Console.grouped(report.recheck().lost()) + " lost");
        }
        list(lines, "Rounded by a reader: ", report.relaxed().rounded());
        list(lines, "Tolerance: ", entries(report.relaxed().tolerances(), " within "));
        list(lines, "Compared by length alone: ", report.relaxed().byLength());
        list(lines, "Not compared: ", report.relaxed().skipped());
        if (report.watermark() != null) {
            lines.add("Proven up to the watermark " + report.watermark() + ". Later runs count no rows below it");
        }
        return lines;
    }

    private static String verdict(CompareReport report) {
        Counts counts = Objects.requireNonNullElse(report.counts(), new Counts(0, 0, 0, 0, 0, 0));
        String same = "both sides hold the same " + Console.count(counts.left(), "row");
        return switch (report.status()) {
            case PASS_CLEAN ->
                counts.tolerated() == 0
                        ? same
                        : same + ", " + Console.grouped(counts.tolerated()) + " only within a tolerance";
            case REDUCED_FIDELITY -> same + " as far as can be seen, but a reader rounds some columns";
            case NO_NEW_DATA -> "no row has changed since the last clean pass";
            case NOT_READY -> "nothing was compared, because the mirror is behind its table (" + report.cause() + ")";
            case FAIL_SCHEMA -> "the columns differ, so no rows were compared";
            case FAIL_COUNT, FAIL_FIELD ->
                Console.count(counts.onlyLeft(), "row") + " only left, " + Console.grouped(counts.onlyRight())
                        + " only right, " + Console.grouped(counts.changed()) + " changed";
        };
    }

    private static String table(CompareReport.Table table, @Nullable String hash, @Nullable Long rows) {
        return table.address() + " (" + table.format() + ", "
                + (table.pin().equals(Pin.NONE) ? "not pinned" : table.pin()) + ")"
                + (rows == null ? "" : ": " + Console.count(rows, "row"))
                + (table.proof() == null ? "" : ", " + hash + " " + table.proof())
                + (table.inDatabase() ? " from the database" : "");
    }

    private static void describe(Difference difference, List<String> lines) {
        Map<String, @Nullable Object> left = difference.left();
        Map<String, @Nullable Object> right = difference.right();
        String kind = String.format(Locale.ROOT, "  %-10s  ", difference.kind().replace('_', ' '));
        String recheck = difference.late() == null ? "" : difference.late() ? " (late)" : " (lost)";
        if (left == null || right == null) {
            lines.add(kind + row(Objects.requireNonNull(left == null ? right : left)) + recheck);
            return;
        }
        lines.add(kind + row(difference.key()) + recheck);
        left.forEach((column, value) -> {
            String one = value(value);
            String other = value(right.get(column));
            int parting = Arrays.mismatch(one.toCharArray(), other.toCharArray());
            int from = Math.max(one.length(), other.length()) > WIDEST_VALUE ? Math.max(0, parting - CONTEXT) : 0;
            lines.add(" ".repeat(kind.length() + 2) + column + ": " + cut(one, from) + " -> " + cut(other, from));
        });
    }

    private static String row(Map<String, @Nullable Object> values) {
        List<String> fields = new ArrayList<>();
        values.forEach((column, value) -> fields.add(column + "=" + cut(value(value), 0)));
        return String.join(", ", fields);
    }

    /** Characters that look like nothing, or like a space, or that reorder a line, are spelled out. */
    private static String value(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        String text = value instanceof BigDecimal number && Math.abs((long) number.scale()) < WIDEST_VALUE
                ? number.toPlainString()
                : Json.write(value);
        return UNSEEN.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escaped(found.group())));
    }

    private static String escaped(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars().forEach(unit -> escaped.append(String.format(Locale.ROOT, "\\u%04X", unit)));
        return escaped.toString();
    }

    private static String cut(String text, int from) {
        int start = boundary(text, from);
        int end = boundary(text, Math.min(text.length(), from + WIDEST_VALUE));
        return (start > 0 ? "..." : "") + text.substring(start, end) + (end < text.length() ? "..." : "");
    }

    /** Half of a surrogate pair would print as a question mark. */
    private static int boundary(String text, int at) {
        return at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at + 1 : at;
    }

    private static List<String> entries(Map<String, ?> values, String between) {
        List<String> entries = new ArrayList<>();
        values.forEach((name, value) -> entries.add(name + between + value));
        return entries;
    }

    private static void list(List<String> lines, String label, List<String> items) {
        if (!items.isEmpty()) {
            lines.add(label + String.join(", ", items));
        }
    }
}
