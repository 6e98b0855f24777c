package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What differs between engines. An object serves one source, so it may keep what it learns about the server. A {@code
 * value} is an SQL expression.
 */
interface Dialect {
    /** The settings that it takes, besides {@link Login#KEYS}. */
    List<String> keys();

    Login login(Connection connection);

    /** Sets the session up. It counts toward the time allowed for connecting. */
    void prepare(java.sql.Connection connection) throws SQLException;

    /** The same for a session that may write, in which each statement commits until that is turned off. */
    default void prepareToWrite(java.sql.Connection connection) throws SQLException {
        prepare(connection);
    }

    Syntax syntax();

    /** Equal for two sessions only if they are in one database. A pooler may choose that by the user's name. */
    default String database(Session session) throws SQLException {
        DatabaseMetaData meta = session.connection().getMetaData();
        return meta.getURL() + " " + meta.getUserName() + " "
                + session.connection().getCatalog();
    }

    /** The type of a column that a script's statement returned, which {@link #select} had no say in. */
    default SqlType resultType(ResultSetMetaData meta, int index) throws SQLException {
        SqlType type = GenericTypes.ofResult(meta, index, "");
        return switch (type.kind()) {
            case NULL, BOOLEAN, INTEGER, DECIMAL, FLOAT, DOUBLE, BINARY -> type;
            // A driver's text is the only form of a time that the JVM's zone has no part in.
            case STRING, DATE, TIME, TIMESTAMP, INSTANT, LIST, MAP, STRUCT, VARIANT, OTHER -> GenericTypes.TEXT;
        };
    }

    /** A value of the type that {@link #resultType} gave. */
    default @Nullable Object resultValue(ResultSet row, int index, SqlType type) throws SQLException {
        return GenericValues.read(row, index, type);
    }

    /** Gives a statement one of a script's parameters. */
    default void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        Parameters.bindTimesAsText(statement, index, value);
    }

    /**
     * Finds a table and pins it.
     *
     * @param at the pin as the user wrote it, to be refused if it means nothing here
     */
    Relation table(Session session, TableName name, @Nullable String at) throws SQLException;

    /** The same for the user's query, which comes in parentheses. */
    Relation query(Session session, String subquery, @Nullable String at) throws SQLException;

    /** The source for a relation that this dialect has found. */
    default SqlSource source(String format, Session session, Relation relation) {
        return new SqlSource(format, session, this, relation);
    }

    /** What to select so that {@link #read} gets the value whole. */
    default String select(String value, SqlType type) {
        return value;
    }

    /**
     * The selected value, in the class that its kind names.
     *
     * @throws UnreadableValue if that class cannot hold it
     */
    @Nullable
    Object read(ResultSet row, int index, SqlType type) throws SQLException;

    /**
     * Reads the values that {@link #read} would give by a faster way than a result set, or returns false if it has none.
     *
     * @param rows what follows {@code FROM}
     */
    default boolean readInBulk(Session session, List<SqlColumn> columns, String rows, Predicate<Batch> consumer)
            throws SQLException {
        return false;
    }

    /** Whether {@link #read} has met a variant with a number that the engine may have rounded. */
    default boolean roundedVariants() {
        return false;
    }

    /** A value of kind {@code STRING} in the engine's plain text type, with the characters that {@link #read} gives. */
    default String text(String value, SqlType type) {
        return value;
    }

    /** How to write conditions. Null where the engine's rules are not known, so that Firth filters and finds maxima. */
    default @Nullable ConditionSql conditions() {
        return null;
    }

    /** What SQL that is written elsewhere has to know about the server, by names that the dialect chooses. */
    default Map<String, String> traits() {
        return Map.of();
    }

    /** The fetch size that asks the driver for a cursor. */
    default int firstFetch() {
        return FetchSize.FIRST;
    }

    /** The SQL state of a load's failure, or an empty text. */
    default String state(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "");
    }

    default ErrorCode classify(SQLException failure) {
        return DatabaseErrors.byState(failure);
    }
}
