package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.storage.FirthException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads cells as the types that are not nested. */
final class ScalarReader {
    /** Spreadsheets write these. They are only suggested, since the century and the order are open. */
    private static final List<String> SHORT_YEARS =
            List.of("d/M/yy", "M/d/yy", "d.M.yy", "d-M-yy", "d-MMM-yy", "d MMM yy");

    private final CellContext context;
    private final Spelling spelling;
    private final NumberReader numbers;
    private final TimeReader times;
    private final boolean mayBeHex;
    private final @Nullable String binary;

    ScalarReader(CellContext context, Spelling spelling, Conventions conventions) {
        this.context = context;
        this.spelling = spelling;
        this.numbers = new NumberReader(context, spelling, conventions.decimalComma());
        this.times = new TimeReader(context, spelling, conventions.dayFirst());
        this.mayBeHex = conventions.mayBeHex();
        this.binary = context.option(Option.BINARY);
    }

    /** Null if the cell is no value of the kind. */
    @Nullable
    Object read(Object cell, Kind kind) {
        String text = cell instanceof String written ? Spelling.strip(written) : JsonTrees.text(cell);
        return switch (kind) {
            case BOOLEAN -> Spelling.truth(text);
            case INTEGER, DECIMAL, FLOAT, DOUBLE ->
                cell instanceof JsonTrees.Numeral ? NumberReader.convert(text, kind) : numbers.read(text, kind);
            case DATE, TIME, TIMESTAMP, INSTANT -> times.read(text, kind);
            case STRING -> spelling.text(JsonTrees.text(cell));
            case BINARY -> cell instanceof String written ? bytes(written, text) : null;
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    FirthException misfit(Object cell, ColumnType type) {
        TextOptions options = context.options();
        String text = JsonTrees.text(cell);
        String unit = NumberText.unit(Spelling.strip(text));
        String way = switch (type.kind()) {
            case INTEGER, DECIMAL, FLOAT, DOUBLE ->
                unit != null
                        ? "To read the number beside it, give " + context.hint(Option.UNIT, unit)
                        : "Mend the value or its decimal mark";
            case DATE, TIMESTAMP, INSTANT, TIME -> timeHint(type.kind(), text);
            case BINARY -> "Name the spelling with " + options.either(Option.BINARY, "hex", "utf8");
            case BOOLEAN -> "Write true or false";
            case VARIANT, LIST, MAP, STRUCT -> "Write it as JSON, with no key twice in an object";
            case NULL, STRING, OTHER -> "Mend the value";
        };
        boolean marker = cell instanceof String && text.matches("[\\p{Graph}&&\\D]{1,12}");
        return context.malformed(
                cell,
                "is not a value of the type " + type,
                way + (marker ? ". If it stands for NULL, give " + options.hint(Option.NULL, text) : ""));
    }

    private String timeHint(Kind kind, String text) {
        Option option = kind == Kind.DATE
                ? Option.DATE_FORMAT
                : kind == Kind.TIME ? Option.TIME_FORMAT : Option.TIMESTAMP_FORMAT;
        if (kind != Kind.TIME && NumberText.shape(text) != NumberText.Shape.NONE) {
            return "Say what the number counts, as in " + context.hint(option, "excel") + ". The counts are "
                    + TimeFormat.COUNTS;
        }
        List<String> fitting = SHORT_YEARS.stream()
                .flatMap(date -> Stream.of(date, date + " H:mm", date + " H:mm:ss"))
                .filter(format -> kind != Kind.TIME && TimeFormat.of(format).parse(text) != null)
                .map(format -> context.hint(option, format))
                .toList();
        if (!fitting.isEmpty()) {
            return "Its year has two digits. For one from 2000 on, give " + String.join(" or ", fitting);
        }
        String pattern = kind == Kind.DATE ? "dd/MM/yyyy" : kind == Kind.TIME ? "HH.mm" : "dd/MM/yyyy HH.mm";
        return "Mend the value, or give its format, as in " + context.hint(option, pattern);
    }

    private byte @Nullable [] bytes(String written, String text) {
        if ("utf8".equals(binary)) {
            return written.getBytes(UTF_8);
        } else if (binary == null && mayBeHex && !text.isEmpty()) {
            throw context.ambiguous(text, "may be hexadecimal or base64", Option.BINARY, "hex", "base64");
        }
        try {
            if ("hex".equals(binary) || (binary == null && text.startsWith("\\x"))) {
                return HexFormat.of()
                        .parseHex(text.startsWith("\\x") || text.startsWith("0x") ? text.substring(2) : text);
            }
            String unwrapped = text.replace("\r", "").replace("\n", "");
            byte[] bytes = Base64.getDecoder().decode(unwrapped);
            // The decoder forgives stray bits and missing padding, so that many a word would pass.
            String again = Base64.getEncoder().encodeToString(bytes);
            return (binary == null ? again.equals(unwrapped) : again.startsWith(unwrapped)) ? bytes : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
