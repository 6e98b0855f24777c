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
    private boolean mysql;
    /** MySQL's own driver, and not MariaDB's. */
    private boolean connectorJ;

    @Override
    public List<String> keys() {
        return List.of("driver", "class");
    }

    @Override
    public Login login(Connection connection) {
        String url = connection.required("url");
        Login login = new Login(connection, DriverJars.load(connection, url), url);
        MySqlSession.suggest(login, url);
        return login;
    }

    @Override
    public void prepareToWrite(java.sql.Connection connection) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        product = meta.getDatabaseProductName();
        mysql = GenericProduct.named(product) == GenericProduct.MYSQL;
        connectorJ = mysql && meta.getDriverName().startsWith("MySQL");
        String quote = Objects.toString(meta.getIdentifierQuoteString(), "").strip();
        syntax = new Syntax(
                quote.isEmpty() ? '"' : quote.charAt(0),
                meta.storesUpperCaseIdentifiers()
                        ? Syntax.UPPER
                        : meta.storesLowerCaseIdentifiers() ? Syntax.LOWER : UnaryOperator.identity(),
                switch (product) {
                    case "PostgreSQL" -> PostgresDialect.SYNTAX.features();
                    case "H2" -> Set.of(Feature.DOLLAR_QUOTES, Feature.NESTED_COMMENTS, Feature.SLASH_COMMENTS);
                    case "MySQL", "MariaDB" -> MySqlSession.prepare(connection);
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
        if (mysql) {
            MySqlSession.beginReading(connection);
            return;
        }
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
        if (name.schema() == null
                && (names.size() > 1
                        || (mysql
                                && !Objects.toString(connection.getCatalog(), "")
                                        .isEmpty()))) {
            String home = Objects.toString(connection.getSchema(), connection.getCatalog());
            names.removeIf(stored ->
                    stored.size() > 1 && !stored.get(stored.size() - 2).equals(home));
        }
        List<String> chosen = name.choose(names, syntax);
        if (mysql) {
            // A view or a query may read other storage engines, which keep no snapshot.
            pinned = chosen.size() == 2
                    && MySqlSession.engine(session, chosen.get(0), chosen.get(1))
                            .equals("InnoDB");
        }
        return query(session, syntax.name(chosen), at);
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
                    pinned && !mysql ? "SELECT * FROM " + from + " " + Relation.ALIAS : Relation.empty(from))) {
                return new Relation(from, SqlColumn.allOf(result, this::type), history);
            }
        }
    }

    private SqlType type(ResultSetMetaData meta, int index) throws SQLException {
        return mysql ? MySqlValues.ofResult(meta, index) : GenericTypes.ofResult(meta, index, product);
    }

    @Override
    public int firstFetch() {
        // That driver streams for no other size.
        return connectorJ ? Integer.MIN_VALUE : FetchSize.FIRST;
    }

    @Override
    public String select(String value, SqlType type) {
        return mysql ? MySqlValues.select(value, type) : value;
    }

    @Override
    public @Nullable Object resultValue(ResultSet row, int index, SqlType type) throws SQLException {
        return mysql && !connectorJ ? MySqlValues.readUncast(row, index, type) : read(row, index, type);
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        return mysql ? MySqlValues.read(row, index, type) : GenericValues.read(row, index, type);
    }

    @Override
    public SqlType resultType(ResultSetMetaData meta, int index) throws SQLException {
        SqlType type = mysql ? MySqlValues.ofScript(type(meta, index)) : type(meta, index);
        return type.kind() == ColumnType.Kind.OTHER || type.kind() == ColumnType.Kind.NULL ? GenericTypes.TEXT : type;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (mysql) {
            MySqlValues.bind(statement, index, value);
        } else if (product.equals("SQLite")) {
            Parameters.bindTimesAsText(statement, index, value);
        } else {
            Parameters.bind(statement, index, value);
        }
    }

    @Override
    public String state(SQLException failure) {
        String own = Dialect.super.state(failure);
        return mysql ? MySqlSession.state(failure, own) : own;
    }

    /** SQLite gives no states, and H2 has many of its own. */
    @Override
    public ErrorCode classify(SQLException failure) {
        if (mysql) {
            return MySqlSession.classify(failure);
        }
        return product.equals("SQLite") && failure.getErrorCode() == 1
                ? ErrorCode.QUERY_REFUSED
                : product.equals("H2") && failure.getErrorCode() == 90_096
                        ? ErrorCode.ACCESS_DENIED
                        : DatabaseErrors.byState(failure);
    }
}
