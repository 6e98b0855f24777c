package dev.firth.rows.jdbc;

import java.util.HexFormat;
import java.util.function.UnaryOperator;

/** Finds a double's IEEE bits by arithmetic, for engines that have no function for them. */
final class DoubleSql {
    private DoubleSql() {}

    /**
     * The bits as 16 hex digits, with one pattern for every NaN and one for both zeros.
     *
     * <p>The logarithm only has to be near, since a comparison settles the exponent. All else is scaling by powers of
     * two, which is exact. The least exponent serves the subnormal numbers too, because their significand lacks the
     * leading one that otherwise carries into the exponent's field.
     *
     * @param signBit the integer that sets the highest bit
     * @param hex spells an integer
     */
    static String bits(String value, String signBit, UnaryOperator<String> hex) {
        String size = "ABS(" + value + ")";
        String near = "LEAST(GREATEST(ROUND(LOG(2, " + size + ")), -1021), 1023)";
        String exponent = "(" + near + " - CASE WHEN " + size + " < POWER(2, " + near + ") THEN 1 ELSE 0 END)";
        String bits = "CAST(" + exponent + " + 1022 AS BIGINT) * 4503599627370496"
                + " + CAST(" + size + " / POWER(2, " + exponent + ") * 4503599627370496 AS BIGINT)"
                + " + CASE WHEN " + value + " < 0 THEN " + signBit + " ELSE 0 END";
        StringBuilder sql = new StringBuilder("CASE");
        for (double special : new double[] {0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY}) {
            sql.append(" WHEN " + value + " = " + literal(special) + " THEN '" + hex(special) + "'");
        }
        return sql + " WHEN " + value + " IS NOT NULL THEN " + hex.apply(bits) + " END";
    }

    static String hex(double number) {
        return HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    }

    /** In spellings that both Snowflake and Spark read. */
    static String literal(double number) {
        return "CAST('" + Double.toString(number).replace("Infinity", "inf") + "' AS DOUBLE)";
    }
}
