package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.formats.Fingerprint;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Latest;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A table or a query of a database. Beyond a source's methods, it lets other modules run SQL of their own at the pin. */
public sealed class SqlSource implements Source.Filtering permits SnowflakeSource {
    private static final Set<Kind> ORDERED =
            Set.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);

    private final String format;
    private final Session session;
    private final Dialect dialect;
    private final Relation relation;
    private final Map<String, SqlType> types = new HashMap<>();

    /** Takes the row at which a result stands. */
    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    SqlSource(String format, Session session, Dialect dialect, Relation relation) {
        this.format = format;
        this.session = session;
        this.dialect = dialect;
        this.relation = relation;
        relation.columns().forEach(column -> types.put(column.name(), column.type()));
    }

    @Override
    public String format() {
        return format;
    }

    /** Whether it is the table of that name in SQL, which may leave out the catalog, in another session's database. */
    boolean isTable(Session other, String name) {
        return ("." + relation.unpinned()).endsWith("." + name)
                && session.call(() -> dialect.database(session))
                        .equals(other.call(() -> other.dialect().database(other)));
    }

    @Override
    public Pin pin() {
        return relation.history().pin();
    }

    @Override
    public List<Column> columns() {
        return relation.columns().stream().map(SqlColumn::column).toList();
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        return parts(wanted, requireNonNull(rows(null)), true);
    }

    @Override
    public @Nullable List<Part> parts(List<Column> wanted, Condition filter) {
        String rows = rows(filter);
        return rows == null ? null : parts(wanted, rows, true);
    }

    /** One part, since a second connection would not share the transaction. */
    List<Part> parts(List<Column> wanted, String rows, boolean inBulk) {
        StringJoiner selected = new StringJoiner(", ").setEmptyValue("1");
        List<SqlColumn> columns = new ArrayList<>();
        for (Column column : wanted) {
            SqlType type = typeOf(column);
            if (type.kind() == Kind.OTHER) {
                throw DatabaseErrors.unreadableType(column);
            }
            selected.add(dialect.select(reference(column), type));
            columns.add(new SqlColumn(column.name(), type));
        }
        String sql = "SELECT " + selected + " FROM " + rows;
        return List.of(consumer -> {
            if (!inBulk || !session.call(() -> dialect.readInBulk(session, columns, rows, consumer))) {
                read(sql, true, result -> Batches.read(result, dialect, columns, consumer));
            }
        });
    }

    @Override
    public @Nullable Latest latest(Column column, @Nullable Condition filter) {
        SqlType type = typeOf(column);
        Condition present = new Condition.Not(new Condition.IsNull(column));
        String rows = rows(filter == null ? present : new Condition.And(List.of(filter, present)));
        // Values that differ beyond the nanosecond would be one value to Firth, and several groups here.
        if (rows == null
                || !ORDERED.contains(type.kind())
                || (type.type().rounding() != null && type.type().precision() == 9)) {
            return null;
        }
        String value = reference(column);
        String sql = "SELECT " + dialect.select("v", type) + ", n FROM (SELECT " + value + " AS v, count(*) AS n FROM "
                + rows + " GROUP BY " + value + " ORDER BY 1 DESC LIMIT 1) firth_latest";
        return read(
                sql,
                false,
                result -> result.next()
                        ? new Latest(dialect.read(result, 1, type), result.getLong(2))
                        : new Latest(null, 0));
    }

    public SqlType typeOf(Column column) {
        return requireNonNull(types.get(column.name()), column.name());
    }

    /** The column in a statement that reads {@link #rows}. */
    public String reference(Column column) {
        return Relation.ALIAS + "." + quoted(column.name());
    }

    public String quoted(String name) {
        return dialect.syntax().name(name);
    }

    public String literal(String text) {
        return dialect.syntax().literal(text);
    }

    /** An expression of kind {@code STRING} in the engine's plain text type, with the characters that a read gives. */
    public String text(String value, SqlType type) {
        return dialect.text(value, type);
    }

    /** What the dialect has found out about the server. */
    public Map<String, String> traits() {
        return dialect.traits();
    }

    /** What follows {@code FROM} to give the rows that pass, or null if the filter cannot be run with Firth's meaning. */
    public @Nullable String rows(@Nullable Condition filter) {
        String all = relation.from() + " " + Relation.ALIAS;
        if (filter == null) {
            return all;
        }
        ConditionSql conditions = dialect.conditions();
        String test = conditions == null ? null : conditions.write(filter, this);
        return test == null ? null : all + " WHERE " + test;
    }

    /** Runs a statement over {@link #rows} whose result is small enough to hold. */
    public void forEach(String sql, RowReader reader) {
        read(sql, false, result -> {
            while (result.next()) {
                reader.read(result);
            }
            return true;
        });
    }

    /** Gives the size in bytes of the row that it took. */
    public interface LargeRowReader {
        long read(ResultSet row) throws SQLException;
    }

    /** Runs a statement over {@link #rows} with a result of any size. */
    public void stream(String sql, LargeRowReader reader) {
        read(sql, true, result -> {
            FetchSize fetchSize = new FetchSize(result);
            while (result.next()) {
                fetchSize.saw(reader.read(result));
            }
            return true;
        });
    }

    private <T> T read(String sql, boolean large, Session.Reader<T> reader) {
        History history = relation.history();
        return session.call(() -> {
            history.check();
            T answer;
            try {
                answer = session.query(sql, large, reader);
            } catch (SQLException e) {
                history.check();
                if (history.isLost(e)) {
                    throw session.failed(ErrorCode.PIN_UNAVAILABLE, e);
                }
                throw e;
            }
            history.check();
            return answer;
        });
    }

    @Override
    public List<String> warnings() {
        return relation.history().warnings();
    }

    @Override
    public boolean roundedVariants() {
        return dialect.roundedVariants();
    }

    /** A change of columns need not be a new version, so they are part of the mark. */
    @Override
    public @Nullable String mark() {
        String mark = session.find(relation.history()::mark);
        return mark == null ? null : markPrefix() + mark;
    }

    @Override
    public boolean isUnchangedSince(String mark) {
        String prefix = markPrefix();
        return mark.startsWith(prefix)
                && session.call(() -> relation.history().isUnchangedSince(mark.substring(prefix.length())));
    }

    private String markPrefix() {
        return Fingerprint.of(columns()) + " ";
    }

    @Override
    public @Nullable DeltaPoint delta() {
        return session.find(relation.history()::delta);
    }

    @Override
    public @Nullable DeltaPoint mirrored() {
        return session.find(relation.history()::mirrored);
    }

    @Override
    public @Nullable ZoneId mirroredZone() {
        return relation.history().mirroredZone();
    }

    @Override
    public void close() {
        session.close();
    }
}
