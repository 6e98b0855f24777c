package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A CSV file of random dialect, with ordinary values, their near misses, and some damage. */
final class RandomCsv {
    private static final List<String> ODD = List.of(
            ("|| | 7|7 |\t7|-|--1|+1|+4930|007|-007|00.5|.5|5.|1.2.3|1e3|1E-400|-0|-0.0|0|1|0.0|1.0|1,0|0.5|1.234|1,234|0.123"
                            + "|-1.234|1234.567|1,5|1 234|(12)|12-|\u22125|\uff11\uff12|NaN|inf|-Infinity|Infinity|\u221e|NULL|null|\\N"
                            + "|N/A| N/A|-999|nul|nulls|null\u00a0|\u00a0|true|FALSE| True|fal\u017fe|t|N|yes|no|TRUCK|nano|$5|5%|EUR 5"
                            + "|9223372036854775807|-9223372036854775808|9223372036854775808|9007199254740993|999999999999999999"
                            + "|0.30000000000000004|0.10000000000000001|2147483648|-128|128|abcd|0x1f|12ab|e5|May|May 5 2024"
                            + "|Mon 1|Tue, 5 Mar 2024|5 Mar 2024|12 Main Street|1234 Main Street|at 10:30 sharp|10:30|3:04:05 PM +"
                            + "|10:30:00 PM|13/01/2024|01/02/2024|20240314|2024-02-30|2023-02-29|2024-02-29|1900-02-29|2000-02-29"
                            + "|0000-01-01|9999-12-31|2024-13-01|2024-00-10|2024-01-00|2024-1-1|2024-03-14 24:00:00|2024-03-14 10:00"
                            + "|2024-03-14T10:00:60|2024-03-14 10:00:00.|2024-03-14 10:00:00.1234567|2024-03-14 10:00:00+19:00"
                            + "|2024-03-14 10:00:00.1234560000|2024-03-14 10:00:00+0100|2024-03-14 10:00:00-00:00|2024-03-14 00:00:00"
                            + "|12345678-1234-1234-1234-123456789012|\u8868|\u00e9t\u00e9|\ud83d\ude00|\uFEFFx|c0|c1|a\\b|a\\|it's|[1]")
                    .split("\\|", -1));
    private static final String LETTERS = "abcefilmnrstuy AEMNT  ,;.-\"'\\\n\r\t019\u00e9\u8868";
    private static final int STYLES = 10;

    final Map<String, String> options = new HashMap<>();

    private final Random random;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final String delimiter;
    private final String rowEnd;
    private final boolean allQuoted;
    private final boolean backslashes;
    private final int oddness;
    private final int damage;

    RandomCsv(Random random) {
        this.random = random;
        this.delimiter = pick(",", ",", ";", "\t", "|");
        this.rowEnd = pick("\n", "\n", "\r\n", "\r");
        this.allQuoted = random.nextInt(6) == 0;
        this.backslashes = random.nextInt(5) == 0;
        this.oddness = pick(3, 30, 1000);
        this.damage = pick(15, 100, 100_000, 100_000);
        sometimes(2, "delimiter", delimiter);
        sometimes(backslashes ? 2 : 20, "escape", "\\");
        sometimes(10, "row-delimiter", pick("\n", "\r"));
        sometimes(25, "quote", pick("none", "single"));
        sometimes(4, "null", pick("N/A|-999|1", "true|2024-02-29", ""));
        sometimes(5, "empty", pick("null", "text"));
        sometimes(4, "empty-rows", pick("skip", "keep"));
        sometimes(8, "decimal", pick("point", "comma"));
        sometimes(8, "header", "true");
        sometimes(10, "trim", "true");
        sometimes(10, "zone", "Europe/Paris");
        sometimes(15, "unit", "$");
        sometimes(15, "date-format", "yyyy-dd-MM");
    }

    byte[] content() {
        int[] styles = random.ints(2 + random.nextInt(4), 0, STYLES).toArray();
        String spare = random.nextInt(12) == 0 ? delimiter : "";
        List<String> names =
                IntStream.range(0, styles.length).mapToObj(i -> "c" + i).toList();
        write(pick("", "", "", "\uFEFF", "# title" + rowEnd + rowEnd));
        if (random.nextInt(6) == 0) {
            options.put("columns", String.join(",", names));
            options.remove("header");
        } else {
            write(row(names) + pick(spare, spare, "") + rowEnd);
        }
        for (int left = random.nextInt(120); left > 0; left--) {
            String row = row(Arrays.stream(styles).mapToObj(this::cell).toList()) + spare;
            write(random.nextInt(damage) == 0 ? damaged(row, names) : row);
            write(left > 1 ? rowEnd : pick(rowEnd, "", rowEnd + rowEnd, rowEnd + delimiter.repeat(styles.length - 1)));
        }
        return out.toByteArray();
    }

    private String damaged(String row, List<String> names) {
        int at = random.nextInt(row.length() + 1);
        switch (random.nextInt(7)) {
            case 0:
                return row(names);
            case 1:
                return pick("", " ", row(Collections.nCopies(names.size(), "")));
            case 2:
                out.writeBytes(
                        HexFormat.of().parseHex(pick("ff", "c3", "e282", "eda080", "c080", "f4908080", "e08080")));
                return row;
            case 3:
                return row.substring(0, at);
            default:
                return row.substring(0, at) + pick(delimiter, "\"", " ", "\\", "\r", "\n", "\0") + row.substring(at);
        }
    }

    private String row(List<String> cells) {
        return String.join(delimiter, cells.stream().map(this::written).toList());
    }

    private String written(String cell) {
        boolean needs = cell.contains(delimiter) || cell.matches("(?s).*[\"\r\n\\\\].*");
        if (!needs && random.nextInt(allQuoted ? 400 : 8) == 0 == allQuoted) {
            return cell;
        }
        return '"'
                + (backslashes ? cell.replace("\\", "\\\\").replace("\"", "\\\"") : cell.replace("\"", "\"\""))
                + '"';
    }

    private String cell(int style) {
        if (random.nextInt(oddness) == 0) {
            return ODD.get(random.nextInt(ODD.size()));
        }
        long digits = random.nextLong() >> (4 + random.nextInt(60));
        LocalDate date = LocalDate.ofEpochDay(random.nextInt(3_600_000) - 719_528);
        String time = date
                + pick(" ", "T")
                + String.format(Locale.ROOT, "%02d:%02d:59", random.nextInt(24), random.nextInt(60))
                + pick("", ".5", ".123", ".000001", ".999999000");
        return switch (style) {
            case 0 -> Long.toString(digits);
            case 1 -> BigDecimal.valueOf(digits, random.nextInt(6)).toPlainString();
            case 2 ->
                BigDecimal.valueOf(digits % 1_000_000, 3)
                        .toPlainString()
                        .replace('.', delimiter.equals(";") ? ',' : '.');
            case 3 -> date.toString();
            case 4 -> time;
            case 5 -> time + pick("Z", "+01", "-08:00", "+05:45");
            case 6 -> pick("true", "False", "TRUE");
            case 7 -> pick("0", "1", "10", "Y", "n");
            case 8 -> pick("1" + delimiter + "2\n3" + delimiter + "4\n5" + delimiter + "6\n", "x\r\ny", "");
            default ->
                random.ints(random.nextInt(24), 0, LETTERS.length())
                        .mapToObj(at -> LETTERS.substring(at, at + 1))
                        .collect(Collectors.joining());
        };
    }

    private void sometimes(int oneIn, String option, String value) {
        if (random.nextInt(oneIn) == 0) {
            options.put(option, value);
        }
    }

    private void write(String text) {
        out.writeBytes(text.getBytes(UTF_8));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
