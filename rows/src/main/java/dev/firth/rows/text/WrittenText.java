package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firth.rows.Column;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.text.Profile.Trait;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;

/** What a writer of text must agree on with the reader. */
public final class WrittenText {
    private WrittenText() {}

    /**
     * An option's value as the reader takes it, with a name such as {@code tab} turned into its character. No character
     * is {@code none}, and so is CRLF.
     *
     * @throws FirthException {@code USAGE} if the reader would refuse it
     */
    public static String checked(String name, String value) {
        Option option = Option.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
        return Objects.requireNonNull(new TextOptions(Map.of(name, value), "The sink's setting", null).get(option));
    }

    /** Whether the reader takes a file that starts so as text in this encoding, since its first bytes outrank options. */
    public static boolean startsAs(byte[] head, Charset charset) {
        Charset marked = Encodings.marked(head);
        return (marked == null || marked.equals(charset))
                && !new String(head, ISO_8859_1).matches("(?s)(\u001f\u008b|BZh[1-9]1AY&SY|\\(\u00b5/\u00fd).*");
    }

    /** The places of a CSV source's columns of numbers in which a comma is, or may be, the decimal mark. */
    public static List<Integer> decimalCommas(Source source) {
        List<Integer> found = new ArrayList<>();
        if (source instanceof TextSource text && source.format().equals(TextFiles.CSV)) {
            List<Column> columns = text.columns();
            for (int i = 0; i < columns.size(); i++) {
                Profile profile = text.profile(columns.get(i).name());
                if (profile.isMostly(Trait.NUMBER)
                        && !profile.has(Trait.POINT)
                        && (profile.has(Trait.COMMA) || profile.has(Trait.OPEN_COMMA))) {
                    found.add(i);
                }
            }
        }
        return found;
    }

    /** Tells whether a text in this format is read as exactly the given date, time or timestamp. */
    public static BiPredicate<String, Object> readsAs(String format) {
        TimeFormat parser = TimeFormat.of(format);
        return (text, value) -> {
            Moment moment = parser.parse(text);
            if (moment == null) {
                return false;
            }
            LocalDate date = moment.date();
            LocalTime time = Objects.requireNonNullElse(moment.time(), LocalTime.MIDNIGHT);
            return date == null
                    ? time.equals(value)
                    : !(value instanceof LocalTime)
                            && date.atTime(time).toInstant(ZoneOffset.UTC).equals(Values.onTimeLine(value));
        };
    }
}
