package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Connection;
import dev.firth.rows.Pin;
import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.storage.ErrorCode;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any engine, through what JDBC itself promises. Firth reads its rows and does the rest. */
final class GenericDialect implements Dialect {
    /** H2's level of its own. */
    private static final int SNAPSHOT = 6;
    /** Drivers claim levels that their engines lack, or reach them by locking writers out, so only these are trusted. */
    private static final Map<String, Integer> SNAPSHOT_LEVELS = Map.of(
            "H2", SNAPSHOT,
            "SQLite", java.sql.Connection.TRANSACTION_SERIALIZABLE,
            "PostgreSQL", java.sql.Connection.TRANSACTION_REPEATABLE_READ);

    private Syntax syntax = new Syntax('"', UnaryOperator.identity(), Set.of());
    private String product = "";
    private boolean pinned;

    @Override
    public List<String> keys() {
        return List.of("driver", "class");
    }

    @Override
    public Login login(Connection connection) {
        String url = connection.required("url");
        return new Login(connection, DriverJars.load(connection, url), url);
    }

    @Override
    public void prepareToWrite(java.sql.Connection connection) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        product = meta.getDatabaseProductName();
        String quote = Objects.toString(meta.getIdentifierQuoteString(), "").strip();
        syntax = new Syntax(
                quote.isEmpty() ? '"' : quote.charAt(0),
                meta.storesUpperCaseIdentifiers()
                        ? Syntax.UPPER
                        : meta.storesLowerCaseIdentifiers() ? Syntax.LOWER : UnaryOperator.identity(),
                switch (product) {
                    case "PostgreSQL" -> PostgresDialect.SYNTAX.features();
                    case "H2" -> Set.of(Feature.DOLLAR_QUOTES, Feature.NESTED_COMMENTS, Feature.SLASH_COMMENTS);
                    case "MySQL", "MariaDB" -> Set.of(Feature.BACKSLASH_ESCAPES, Feature.HASH_COMMENTS);
                    case "SQLite" -> Set.of(Feature.BRACKET_NAMES);
                    case "Microsoft SQL Server" ->
                        Set.of(Feature.BRACKET_NAMES, Feature.NESTED_COMMENTS, Feature.BATCHES);
                    default -> Set.of();
                });
    }

    @Override
    public void prepare(java.sql.Connection connection) throws SQLException {
        prepareToWrite(connection);
        Session.optionally(() -> connection.setReadOnly(true));
        Integer level = SNAPSHOT_LEVELS.get(product);
        boolean isolated = level != null && Session.optionally(() -> connection.setTransactionIsolation(level));
        // Where a driver ignores the request to be read-only, the rollback at the end undoes what a query wrote.
        pinned = Session.optionally(() -> connection.setAutoCommit(false)) && isolated;
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Relation table(Session session, TableName name, @Nullable String at) throws SQLException {
        java.sql.Connection connection = session.connection();
        DatabaseMetaData meta = connection.getMetaData();
        boolean catalogs = meta.supportsCatalogsInDataManipulation();
        TableName.Identifier catalog = name.catalog();
        List<List<String>> names = new ArrayList<>();
        // The driver takes a pattern that may heed case, so every name is listed and matched here.
        try (ResultSet tables = meta.getTables(catalog == null ? null : catalog.folded(syntax), null, "%", null)) {
            while (tables.next()) {
                List<String> stored = Stream.of(
                                catalogs || catalog != null ? tables.getString(1) : null,
                                tables.getString(2),
                                tables.getString(3))
                        .filter(part -> part != null && !part.isEmpty())
                        .toList();
                if (name.table().matches(stored.get(stored.size() - 1))) {
                    names.add(stored);
                }
            }
        }
        if (name.schema() == null && names.size() > 1) {
            String home = Objects.toString(connection.getSchema(), connection.getCatalog());
            names.removeIf(stored ->
                    stored.size() > 1 && !stored.get(stored.size() - 2).equals(home));
        }
        return query(session, syntax.name(name.choose(names, syntax)), at);
    }

    @Override
    public Relation query(Session session, String from, @Nullable String at) throws SQLException {
        History history = pinned && at == null
                ? new History.Plain(new Pin("transaction", ""), List.of())
                : History.unpinned("a table of " + product + " through plain JDBC", at);
        // An engine may take its snapshot, and SQLite finds the type of an expression, only when it reads a row.
        try (Statement statement = session.connection().createStatement()) {
            statement.setMaxRows(1);
            try (ResultSet result = statement.executeQuery(
                    pinned ? "SELECT * FROM " + from + " " + Relation.ALIAS : Relation.empty(from))) {
                return new Relation(
                        from, SqlColumn.allOf(result, (meta, i) -> GenericTypes.ofResult(meta, i, product)), history);
            }
        }
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        return GenericValues.read(row, index, type);
    }

    @Override
    public SqlType resultType(ResultSetMetaData meta, int index) throws SQLException {
        SqlType type = GenericTypes.ofResult(meta, index, product);
        return type.kind() == ColumnType.Kind.OTHER || type.kind() == ColumnType.Kind.NULL ? GenericTypes.TEXT : type;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (product.equals("SQLite")) {
            Parameters.bindTimesAsText(statement, index, value);
        } else {
            Parameters.bind(statement, index, value);
        }
    }

    /** SQLite gives no states, and H2 has many of its own. */
    @Override
    public ErrorCode classify(SQLException failure) {
        return product.equals("SQLite") && failure.getErrorCode() == 1
                ? ErrorCode.QUERY_REFUSED
                : product.equals("H2") && failure.getErrorCode() == 90_096
                        ? ErrorCode.ACCESS_DENIED
                        : DatabaseErrors.byState(failure);
    }
}
