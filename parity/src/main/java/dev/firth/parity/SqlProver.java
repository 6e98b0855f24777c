package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.jdbc.SqlSource;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has a database compute the MD5 proof, so that only sums and the rows that differ cross the network. */
final class SqlProver implements Prover {
    /** Beyond this many buckets a list of them is longer than engines like, and most rows are wanted anyway. */
    private static final int MOST_LISTED = 8192;

    private final SqlSource source;
    private final SqlEncoding sql;
    private final String rows;
    private final String encoded;
    private final String key;
    private final String hasNullKey;

    private SqlProver(SqlEncoding sql, Projection projection, List<String> cells, String rows) {
        this.source = sql.source;
        this.sql = sql;
        this.rows = rows;
        this.key = sql.join(projection.key().stream().map(cells::get).toList());
        this.encoded = "(" + sql.select(cells, key, rows) + ") firth_rows";
        this.hasNullKey = projection.key().stream()
                .map(position ->
                        sql.isNull(source.reference(projection.columns().get(position))))
                .collect(Collectors.joining(" OR "));
    }

    static Pushdown of(SqlEncoding sql, Projection projection) {
        SqlSource source = sql.source;
        String rows = source.rows(projection.filter());
        if (rows == null) {
            return new Pushdown.Declined("the database cannot run the row filter with exactly Firth's meaning");
        }
        List<String> cells = new ArrayList<>();
        for (Column column : projection.columns()) {
            try {
                String cell = sql.encode(
                        projection.cells().get(cells.size()), source.reference(column), source.typeOf(column));
                if (cell.length() > sql.longestCell()) {
                    throw new SqlEncoding.Inexpressible("compile so long an expression");
                }
                cells.add(cell);
            } catch (SqlEncoding.Inexpressible e) {
                return new Pushdown.Declined(
                        "the database cannot " + e.getMessage() + ", as the column " + column.name() + " needs");
            }
        }
        return new Pushdown.Taken(new SqlProver(sql, projection, cells, rows));
    }

    @Override
    public Proof prove() {
        List<Proof> proofs = new ArrayList<>();
        source.forEach(
                "SELECT count(*), sum(" + sql.hash(sql.digest("r")) + ") FROM " + encoded,
                result -> proofs.add(new Proof(result.getLong(1), wrapped(result.getBigDecimal(2)))));
        return proofs.get(0);
    }

    @Override
    public Buckets buckets() {
        Buckets buckets = new Buckets();
        source.forEach(
                "SELECT " + bucket() + ", count(*), sum(" + sql.hash(sql.digest("r")) + ") FROM " + encoded
                        + " GROUP BY 1",
                result -> buckets.add(result.getInt(1), result.getLong(2), wrapped(result.getBigDecimal(3))));
        return buckets;
    }

    private String bucket() {
        return sql.bucket(sql.digest(hasNullKey.isEmpty() ? "r" : "k"));
    }

    @Override
    public void forEachRow(BitSet buckets, Consumer<byte[]> consumer) {
        if (buckets.isEmpty()) {
            return;
        }
        String chosen = buckets.cardinality() > MOST_LISTED
                ? ""
                : buckets.stream()
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(", ", " WHERE " + bucket() + " IN (", ")"));
        source.stream("SELECT " + bucket() + ", " + sql.utf8("r") + " FROM " + encoded + chosen, result -> {
            boolean wanted = buckets.get(result.getInt(1));
            byte[] row = result.getBytes(2);
            if (wanted) {
                consumer.accept(row);
            }
            return row.length;
        });
    }

    @Override
    public KeyCensus census() {
        List<KeyCensus> answers = new ArrayList<>();
        source.forEach(
                "SELECT count(*) - count(DISTINCT k), sum(n) FROM (SELECT " + sql.utf8(key) + " AS k, CASE WHEN "
                        + hasNullKey + " THEN 1 ELSE 0 END AS n FROM " + rows + ") firth_rows",
                result -> answers.add(new KeyCensus(result.getLong(1), result.getLong(2))));
        return answers.get(0);
    }

    /** A sum modulo 2^64. That of no rows is NULL. */
    private static long wrapped(@Nullable BigDecimal sum) {
        return sum == null ? 0 : sum.toBigIntegerExact().longValue();
    }
}
