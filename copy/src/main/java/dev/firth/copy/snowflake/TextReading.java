package dev.firth.copy.snowflake;

import static dev.firth.rows.jdbc.SnowflakeOptions.literal;
import static java.util.Objects.requireNonNull;

import dev.firth.copy.Shortcut;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Part;
import dev.firth.rows.jdbc.SnowflakeColumn;
import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.text.TextLayout;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether Snowflake would load text files with the values that Firth reads in them. Only their rows can tell, so
 * it reads them, and counts them on the way.
 */
final class TextReading {
    /** Firth's options that change a text itself, or which rows there are. */
    private static final Pattern RESHAPING = Pattern.compile(
            "trim(\\..*)?=true|null=.+|empty=(null|text)|(empty-rows|units-row|totals-row|json-null|outer-array)=.*",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final Pattern ENCODINGS = Pattern.compile(
            "UTF(8|(16|32)([BL]E)?)|BIG5|EUC(JP|KR)|GB18030|ISO2022(JP|KR)|ISO8859[1256789]|WINDOWS125[0-6]");
    /** Snowflake reads a number with an exponent as a double, and the spelling is lost once Firth has read it. */
    private static final Pattern LONG_FRACTION = Pattern.compile("(?=[\\d.]{17})\\d+\\.\\d");

    private static final Pattern DIGIT = Pattern.compile("\\d");

    private final Shortcut.Request request;
    private final List<SnowflakeColumn> columns;
    private final SnowflakeOptions options;

    /** Finds what stands against a row, or null. */
    private interface Check {
        @Nullable
        String of(Batch batch, int row);
    }

    TextReading(Shortcut.Request request, List<SnowflakeColumn> columns, SnowflakeOptions options) {
        this.request = request;
        this.columns = columns;
        this.options = options;
    }

    DirectLoad.Reading check() throws Obstacle {
        for (Map.Entry<String, String> option : request.readOptions().text().entrySet()) {
            Obstacle.unless(
                    !RESHAPING.matcher(option.toString()).matches(),
                    "Snowflake has nothing like the option " + option.getKey());
        }
        TextLayout layout = TextLayout.of(request.source());
        if (layout == null) {
            throw new Obstacle("the files differ in layout, or have escapes, padding, a wrapper or partition folders");
        }
        String encoding = layout.charset().name().toUpperCase(Locale.ROOT).replace("-", "");
        String delimiter = layout.delimiter();
        Obstacle.unless(
                delimiter == null
                        ? encoding.equals("UTF8")
                        : ENCODINGS.matcher(encoding).matches(),
                "Snowflake does not read such files in " + layout.charset());
        return delimiter == null ? json() : csv(layout, delimiter, encoding);
    }

    private DirectLoad.Reading json() throws Obstacle {
        SnowflakeColumn column = columns.get(0);
        Column read = request.read().get(0);
        Obstacle.unless(
                columns.size() == 1
                        && column.type().kind() == Kind.VARIANT
                        && read.type().kind() == Kind.VARIANT,
                "JSON goes directly only into a single VARIANT, OBJECT or ARRAY column");
        SinkColumn.Limit limit = requireNonNull(request.load().columns().get(0).limit());
        long rows = scan(List.of(read), (batch, row) -> {
            Object value = batch.get(row, 0);
            String objection = value == null
                    ? null
                    : LONG_FRACTION.matcher(value.toString()).find()
                            ? "has a number that Snowflake might round"
                            : limit.objection(batch.vectors().get(0), row);
            return objection == null ? null : "a value of " + read.name() + " " + objection;
        });
        boolean whole = request.readOptions().text().containsKey("document");
        String value = "STRIP_NULL_VALUE($1" + (whole ? "" : ":\"" + read.name().replace("\"", "\"\"") + "\"") + ")";
        return new DirectLoad.Reading(
                rows,
                List.of(column.convert(value)),
                Map.of("TYPE", "JSON", "STRIP_OUTER_ARRAY", "TRUE", "NULL_IF", "()"));
    }

    private DirectLoad.Reading csv(TextLayout layout, String delimiter, String encoding) throws Obstacle {
        Obstacle.unless(layout.quote().matches("[\"']?"), "Snowflake takes no quote but the single and the double");
        List<String> values = new ArrayList<>();
        List<Column> wanted = new ArrayList<>();
        List<Check> checks = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            SnowflakeColumn column = columns.get(i);
            String name = request.read().get(i).name();
            Kind kind = column.type().kind();
            Obstacle.unless(
                    kind != Kind.BINARY
                            && kind != Kind.VARIANT
                            && layout.positions().containsKey(name),
                    "Snowflake would read the column " + name + " otherwise than Firth");
            values.add(value(column, "$" + (requireNonNull(layout.positions().get(name)) + 1)));
            int text = wanted.size();
            wanted.add(new Column(name, ColumnType.STRING));
            // With these options, the user has left it to Snowflake to say what a text means.
            boolean compared = kind != Kind.STRING && pattern(kind) == null && !options.skipsErrors();
            if (compared) {
                wanted.add(new Column(name, column.type()));
            }
            if (kind != Kind.STRING) {
                checks.add((batch, row) -> batch.get(row, text) instanceof String cell
                        ? objection(column, cell, compared, compared ? batch.get(row, text + 1) : null)
                        : null);
            }
        }
        long rows = scan(wanted, (batch, row) -> {
            String found = null;
            for (int i = 0; found == null && i < checks.size(); i++) {
                found = checks.get(i).of(batch, row);
            }
            return found;
        });
        Map<String, String> format = new TreeMap<>();
        format.put("TYPE", "CSV");
        format.put("ENCODING", literal(encoding));
        format.put("FIELD_DELIMITER", delimiter.isEmpty() ? "NONE" : literal(delimiter));
        format.put("FIELD_OPTIONALLY_ENCLOSED_BY", layout.quote().isEmpty() ? "NONE" : literal(layout.quote()));
        format.put("ESCAPE_UNENCLOSED_FIELD", "NONE");
        format.put("NULL_IF", "()");
        format.put("SKIP_HEADER", Long.toString(layout.skipped()));
        format.put("SKIP_BLANK_LINES", layout.positions().size() > 1 ? "TRUE" : "FALSE");
        if (!layout.rowEnd().isEmpty()) {
            format.put("RECORD_DELIMITER", literal(layout.rowEnd()));
        }
        return new DirectLoad.Reading(rows, values, format);
    }

    /** A format's patterns do not reach the conversions of a SELECT by themselves. */
    private String value(SnowflakeColumn column, String cell) {
        String pattern = pattern(column.type().kind());
        if (column.type().kind() == Kind.DATE) {
            // Left to guess, Snowflake would take 01/02/2024 for January.
            return "TO_DATE(" + cell + ", " + (pattern == null ? "'YYYY-MM-DD'" : pattern) + ")";
        }
        return column.convert(pattern == null ? cell : cell + ", " + pattern);
    }

    /** The user's, as a literal. */
    private @Nullable String pattern(Kind kind) {
        String given = options.format().get((kind == Kind.INSTANT ? Kind.TIMESTAMP : kind) + "_FORMAT");
        return given != null && given.startsWith("'") ? given : null;
    }

    private @Nullable String objection(SnowflakeColumn column, String text, boolean compared, @Nullable Object read) {
        ColumnType type = column.type();
        if (PlainText.isCut(text, type)) {
            return "a value of " + column.name() + " has more digits than " + column.declared() + " keeps";
        }
        Object plain = PlainText.parse(text, type);
        boolean alike = compared
                ? plain != null && PlainText.same(plain, read)
                : plain != null
                        || pattern(type.kind()) != null
                        || type.kind() == Kind.DATE
                        || !DIGIT.matcher(text).find();
        return alike ? null : "a value of " + column.name() + " has a spelling that Snowflake may read otherwise";
    }

    private long scan(List<Column> wanted, Check check) throws Obstacle {
        long[] rows = {0};
        @Nullable String[] found = {null};
        try {
            for (Part part : request.source().parts(wanted)) {
                part.read(batch -> {
                    for (int row = 0; found[0] == null && row < batch.size(); row++) {
                        found[0] = batch.shows(row) ? check.of(batch, row) : null;
                    }
                    rows[0] += batch.shown();
                    return found[0] == null;
                });
                Obstacle.ifAny(found[0]);
            }
        } catch (FirthException e) {
            if (!e.code().isRefusal()) {
                throw e;
            }
            // The staged copy stops at it, and names its place.
            throw new Obstacle("Firth cannot read one of its rows");
        }
        return rows[0];
    }
}
