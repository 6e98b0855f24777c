package dev.firth.parity;

import dev.firth.parity.Form.Shape;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What the encodings for Snowflake and Databricks share. Both are services that change without notice, so each run
 * first has the server encode some values whose encodings are known, and reads the rows if it gets one wrong.
 */
abstract class WarehouseEncoding extends SqlEncoding {
    /** A value in the engine's SQL and in Java. */
    record Sample(String sql, ColumnType type, Shape shape, Object value) {
        Cell cell() {
            return new Cell(Form.of(shape), type, 0, List.of());
        }
    }

    WarehouseEncoding(SqlSource source) {
        super(source);
    }

    /** Those that the engine has a spelling of its own for. */
    abstract List<Sample> samples();

    /** A number in plain digits, with as many after the point as its scale. */
    abstract String digits(String value, int scale);

    /** A text that has a point, without the zeros at its end, and without the point if nothing follows it. */
    abstract String trimmed(String digits);

    /** The 16 hex digits of a double. */
    abstract String doubleBits(String value);

    final Pushdown pushdown(Projection projection) {
        Pushdown pushdown = SqlProver.of(this, projection);
        String fault = pushdown instanceof Pushdown.Taken ? check() : null;
        return fault == null ? pushdown : new Pushdown.Declined(fault);
    }

    private @Nullable String check() {
        List<Sample> samples = new ArrayList<>(samples());
        Collections.addAll(
                samples,
                new Sample("'é😀 '", ColumnType.STRING, Shape.TEXT, "é😀 "),
                new Sample("X'00FF'", ColumnType.BINARY, Shape.BYTES, new byte[] {0, -1}),
                new Sample("X'00FF'", ColumnType.BINARY, Shape.BYTES_HASH, new byte[] {0, -1}),
                new Sample("CAST('1582-10-10' AS DATE)", ColumnType.DATE, Shape.DATE, LocalDate.of(1582, 10, 10)),
                decimal("-0.000000010"),
                decimal("100.000000000"),
                floating(0.1 + 0.2),
                floating(-Math.nextDown(1024.0)));
        StringJoiner values = new StringJoiner(", ");
        List<String> cells = new ArrayList<>();
        for (Sample sample : samples) {
            String name = "c" + cells.size();
            values.add(sample.sql + " AS " + name);
            cells.add(encode(sample.cell(), name, new SqlType(sample.type, "", List.of())));
        }
        byte[] digest = Digests.md5()
                .digest(Encoder.row(
                        samples.stream().map(Sample::cell).toList(),
                        samples.stream().map(Sample::value).toArray()));
        List<Long> answers = new ArrayList<>();
        try {
            source.forEach(
                    "SELECT " + hash("d") + ", " + bucket("d") + " FROM (SELECT " + digest(join(cells))
                            + " AS d FROM (SELECT " + values + ") firth_known) firth_rows",
                    row -> Collections.addAll(answers, row.getBigDecimal(1).longValue(), row.getLong(2)));
        } catch (FirthException e) {
            // A fault that is not this statement's own will meet the read as well, and be reported there.
            return "the database failed a check of the encoding (" + e.getMessage() + ")";
        }
        return answers.equals(List.of(Digests.hash(digest), (long) Digests.bucket(digest)))
                ? null
                : "the database encoded known values otherwise than Firth does";
    }

    private static Sample decimal(String text) {
        return new Sample(
                "CAST('" + text + "' AS DECIMAL(38, 9))",
                ColumnType.decimal(38, 9),
                Shape.NUMBER,
                new BigDecimal(text));
    }

    private static Sample floating(double number) {
        return new Sample("CAST('" + number + "' AS DOUBLE)", ColumnType.DOUBLE, Shape.FLOAT, number);
    }

    @Override
    final String number(String value, SqlType type) {
        int scale = type.type().scale();
        return scale == 0 ? digits(value, 0) : trimmed(digits(value, scale));
    }

    /** A decimal goes through its text, since a parser rounds correctly where a cast need not. */
    @Override
    final String bits(String value, SqlType type) {
        return doubleBits(
                type.kind() == Kind.DOUBLE
                        ? value
                        : "CAST("
                                + (type.kind() == Kind.DECIMAL
                                        ? digits(value, type.type().scale())
                                        : value) + " AS DOUBLE)");
    }

    @Override
    final String utf8Length(String text) {
        return digits("octet_length(" + text + ")", 0);
    }

    @Override
    final String byteLength(String bytes) {
        return digits("length(" + bytes + ")", 0);
    }

    @Override
    final String sha256Hex(String bytes) {
        return "sha2(" + bytes + ", 256)";
    }

    /** Both print a variant's numbers and escapes in their own way, and neither can walk one to any depth. */
    @Override
    final String json(String value, SqlType type) {
        if (type.kind() != Kind.DECIMAL) {
            throw noJson(type);
        }
        return counted(number(value, type));
    }
}
