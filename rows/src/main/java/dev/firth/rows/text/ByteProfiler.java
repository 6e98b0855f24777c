package dev.firth.rows.text;

import dev.firth.rows.text.Contents.Sort;
import dev.firth.rows.text.Profile.Trait;
import dev.firth.storage.Location;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds one column of blocks to its profile. It counts ordinary cells from their bytes, and leaves to the profile any other
 * cell and the first of each sort, whose place is to be kept.
 */
@SuppressWarnings("EnumOrdinal") // As in the profile.
final class ByteProfiler {
    private static final long LARGEST_WHOLE_DOUBLE = 1L << 53;
    private static final Form[] FORMS = Form.values();

    private final CsvBlock block;
    private final int column;
    private final Profile profile;
    private final Spelling spelling;
    private final NullMarkers markers;
    private final Example.Spot spot;
    private final ByteScalar scalar = new ByteScalar();
    private final int[] counts = new int[FORMS.length];
    private final boolean[] known = new boolean[FORMS.length];
    private final boolean pointIsMark;
    private final boolean commaIsMark;
    private int current;
    private int whole;
    private int scale;
    private boolean allHex = true;
    private boolean allTruth = true;
    private boolean allWithDigit = true;
    private boolean allWithUnit = true;

    /** The ordinary cells, and what a profile counts for each. */
    @SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
    private enum Form {
        WHOLE(Sort.NUMBER, Trait.NUMBER, Trait.WHOLE),
        POINT(Sort.NUMBER, Trait.NUMBER, Trait.POINT),
        COMMA(Sort.NUMBER, Trait.NUMBER, Trait.COMMA),
        OPEN_POINT(Sort.NUMBER, Trait.NUMBER, Trait.OPEN_POINT),
        OPEN_COMMA(Sort.NUMBER, Trait.NUMBER, Trait.OPEN_COMMA),
        CODE(Sort.CODE, Trait.CODE),
        DATE(Sort.DATE, Trait.DATE),
        LOCAL(Sort.LOCAL, Trait.DATE, Trait.DATE_AND_TIME),
        ZONED(Sort.ZONED, Trait.DATE, Trait.DATE_AND_TIME, Trait.ZONED),
        BOOLEAN(Sort.BOOLEAN, Trait.BOOLEAN),
        TEXT(Sort.TEXT);

        private final Sort sort;
        private final List<Trait> traits;

        Form(Sort sort, Trait... traits) {
            this.sort = sort;
            this.traits = List.of(traits);
        }
    }

    ByteProfiler(CsvBlock block, int column, Tally tally, NullMarkers markers, Location file) {
        this.block = block;
        this.column = column;
        this.profile = tally.profiles().get(column);
        this.spelling = tally.spelling(column);
        this.markers = markers;
        this.spot = Example.at(file, () -> block.lines[current]);
        this.pointIsMark = !spelling.hasDecimalComma(false);
        this.commaIsMark = spelling.hasDecimalComma(true);
    }

    /** Adds the rows that the block now holds. */
    void add() {
        byte[] bytes = block.bytes;
        int[] starts = block.starts[column];
        int[] lengths = block.lengths[column];
        boolean usual = spelling.isUsual();
        for (int row = 0; row < block.size; row++) {
            int length = lengths[row];
            if (length < 0) {
                continue;
            }
            Form form = usual && length > 0 ? formOf(bytes, starts[row], length) : null;
            if (form != null && known[form.ordinal()]) {
                counts[form.ordinal()]++;
            } else {
                addAsText(row, form);
            }
        }
        flush();
    }

    private void addAsText(int row, @Nullable Form form) {
        current = row;
        profile.add(block.cell(column, row), false, spelling, spot);
        if (form != null) {
            known[form.ordinal()] = true;
        }
        allHex &= profile.isUnbroken(Trait.HEX);
        allTruth &= profile.isUnbroken(Trait.TRUTH);
        allWithDigit &= profile.isUnbroken(Trait.WITH_DIGIT);
        allWithUnit &= profile.isUnbroken(Trait.WITH_UNIT);
    }

    private @Nullable Form formOf(byte[] bytes, int start, int length) {
        if (bytes[start] <= '9' && bytes[start] >= '-' && !markers.contain(bytes, start, length)) {
            Sort sort = length >= 10 && bytes[start + 4] == '-' ? scalar.moment(bytes, start, length) : null;
            if (sort != null) {
                allHex = false;
                allTruth = false;
                return sort == Sort.DATE ? Form.DATE : sort == Sort.LOCAL ? Form.LOCAL : Form.ZONED;
            } else if (scalar.number(bytes, start, length)) {
                return number(length);
            }
        }
        int from = start;
        int end = start + length;
        while (from < end && isSpace(bytes[from])) {
            from++;
        }
        while (from < end && isSpace(bytes[end - 1])) {
            end--;
        }
        return from == end || markers.contain(bytes, from, end - from) ? null : word(bytes, from, end - from);
    }

    private @Nullable Form number(int length) {
        boolean marked = scalar.scale > 0;
        boolean zero = scalar.startsWithZero();
        boolean code = zero && scalar.whole > 1;
        if ((code && (marked || scalar.negative))
                || (marked && !(scalar.comma ? commaIsMark : pointIsMark))
                || (!code && !fitsDouble() && !profile.contents().digits().isBeyondDouble())) {
            return null;
        }
        if (allHex || allTruth) {
            allHex &= !marked && !scalar.negative && length % 2 == 0;
            allTruth &= !scalar.negative
                    && (marked ? length == 3 && !scalar.comma && scalar.value % 10 == 0 : length == 1)
                    && scalar.value <= ByteScalar.powerOfTen(scalar.scale);
        }
        if (code) {
            return Form.CODE;
        } else if (scalar.isOpen()) {
            return scalar.comma ? Form.OPEN_COMMA : Form.OPEN_POINT;
        }
        whole = Math.max(whole, zero ? 0 : scalar.whole);
        scale = Math.max(scale, scalar.scale);
        return !marked ? Form.WHOLE : scalar.comma ? Form.COMMA : Form.POINT;
    }

    private boolean fitsDouble() {
        return scalar.value < ByteScalar.powerOfTen(Digits.SAFE_IN_DOUBLE)
                || (scalar.scale == 0 && scalar.value <= LARGEST_WHOLE_DOUBLE);
    }

    private @Nullable Form word(byte[] bytes, int start, int length) {
        if (allHex || allWithUnit) {
            return null;
        }
        Form form = Form.TEXT;
        if (!ByteWords.isText(bytes, start, length)) {
            form = scalar.truth(bytes, start, length) ? Form.BOOLEAN : null;
        } else if (allTruth && (length > 1 || "tfyn".indexOf(bytes[start] | 0x20) < 0)) {
            form = null;
        }
        if (allWithDigit && form != null) {
            allWithDigit = ByteWords.hasDigit(bytes, start, length);
        }
        return form;
    }

    private void flush() {
        int total = 0;
        for (Form form : FORMS) {
            int count = counts[form.ordinal()];
            if (count > 0) {
                form.traits.forEach(trait -> profile.addMany(trait, count));
                profile.contents().addCells(form.sort, count);
                total += count;
            }
        }
        Arrays.fill(counts, 0);
        profile.addMany(Trait.VALUE, total);
        profile.addMany(Trait.HEX, allHex ? total : 0);
        profile.addMany(Trait.TRUTH, allTruth ? total : 0);
        profile.addMany(Trait.WITH_DIGIT, allWithDigit ? total : 0);
        profile.contents().digits().add(whole, scale);
    }

    private static boolean isSpace(byte next) {
        return next == ' ' || next == '\t';
    }
}
