package dev.firth.rows.text;

import dev.firth.rows.Source;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How all the files of a text source are written, for another reader that is to find the same fields in them.
 *
 * @param delimiter null for JSON
 * @param quote empty if there is none
 * @param rowEnd empty for the usual ones
 * @param skipped the lines above the first row, with the header
 * @param positions of the columns in a row of CSV
 */
public record TextLayout(
        Charset charset,
        @Nullable String delimiter,
        String quote,
        String rowEnd,
        long skipped,
        Map<String, Integer> positions) {
    /** Null if the files differ, or if reading them takes more than a layout can say. */
    public static @Nullable TextLayout of(Source source) {
        if (!(source instanceof TextSource text)) {
            return null;
        }
        Set<@Nullable TextLayout> layouts = new HashSet<>();
        text.plans().forEach(plan -> layouts.add(of(plan)));
        return layouts.size() == 1 ? layouts.iterator().next() : null;
    }

    private static @Nullable TextLayout of(TextFile.Plan plan) {
        Charset charset = plan.input().charset();
        if (!plan.partition().isEmpty()) {
            return null;
        } else if (plan.layout() instanceof CsvLayout csv) {
            CsvDialect dialect = csv.dialect();
            boolean plain = !csv.forgiving()
                    && !dialect.padded()
                    && plan.habits() != ColumnReader.Habits.QUOTED_NULLS
                    && (dialect.escape() == CsvDialect.ABSENT || !has(plan.input(), dialect.escape()));
            return plain
                    ? new TextLayout(
                            charset,
                            dialect.delimiter(),
                            text(dialect.quote()),
                            text(dialect.rowEnd()),
                            csv.skipped() + (csv.header() ? 1 : 0),
                            plan.positions())
                    : null;
        }
        return plan.layout() instanceof JsonLayout json && json.path().isEmpty() && !json.byLine()
                ? new TextLayout(charset, null, "", "", 0, Map.of())
                : null;
    }

    /** Readers differ in what an escape means before an ordinary character. */
    private static boolean has(TextInput input, int escape) {
        char[] buffer = new char[1 << 16];
        try (Reader reader = input.open()) {
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                if (new String(buffer, 0, count).indexOf(escape) >= 0) {
                    return true;
                }
            }
            return false;
        } catch (IOException unreadable) {
            return true;
        }
    }

    private static String text(int character) {
        return character == CsvDialect.ABSENT ? "" : Character.toString(character);
    }
}
