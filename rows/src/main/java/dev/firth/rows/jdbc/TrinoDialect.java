package dev.firth.rows.jdbc;

import dev.firth.formats.Json;
import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import io.trino.jdbc.TrinoConnection;
import java.io.IOException;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Trino, which pins a Delta or Iceberg table by its version and cannot pin anything else. */
final class TrinoDialect implements Dialect {
    static final Syntax SYNTAX = new Syntax('"', Syntax.LOWER, Set.of());

    /** Trino's own error codes. Those below {@code FIRST_INTERNAL} blame the statement. */
    static final int NOT_SUPPORTED = 13;

    static final int TABLE_NOT_FOUND = 46;
    static final int PERMISSION_DENIED = 4;
    private static final int QUERY_TEXT_TOO_LARGE = 35;
    private static final int CATALOG_NOT_FOUND = 44;
    private static final int SCHEMA_NOT_FOUND = 45;
    private static final int FIRST_INTERNAL = 0x1_0000;
    private static final int COMPILER_ERROR = FIRST_INTERNAL + 7;

    private static final String DELTA = "delta_lake";
    private static final String STORED_AS = "delta-timestamps";

    /** What Trino does to a Delta timestamp in a data file. It cuts INT96 and rounds INT64, and does not say which. */
    private RoundingMode deltaRounding = RoundingMode.FLOOR;

    private boolean isQuery;

    @Override
    public List<String> keys() {
        return List.of("host", "port", "catalog", "schema", STORED_AS);
    }

    @Override
    public Login login(Connection connection) {
        deltaRounding = switch (Objects.toString(connection.optional(STORED_AS), "int96")) {
            case "int96" -> RoundingMode.FLOOR;
            case "int64" -> RoundingMode.HALF_UP;
            default -> throw connection.invalid("has an unknown " + STORED_AS, "Give int96 or int64");
        };
        boolean secure = connection.optional("password") != null;
        String url = Login.url(connection, "jdbc:trino:", secure ? 443 : 8080, "");
        Login login = new Login(connection, DriverJars.bundled("io.trino.jdbc.TrinoDriver"), url);
        // The driver refuses a property that the URL has too, and sends a password only over TLS.
        if (connection.optional("url") == null) {
            login.suggest("source", "firth");
            if (secure) {
                login.suggest("SSL", "true");
            }
        }
        login.set("catalog", connection.optional("catalog"));
        login.set("schema", connection.optional("schema"));
        return login;
    }

    /** The driver reaches the server only with its first statement. */
    @Override
    public void prepare(java.sql.Connection connection) throws SQLException {
        TrinoConnection trino = connection.unwrap(TrinoConnection.class);
        trino.setTimeZoneId("UTC");
        trino.setLocale(Locale.US);
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT 1")) {
            result.next();
        }
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Relation table(Session session, TableName written, @Nullable String at) throws SQLException {
        java.sql.Connection connection = session.connection();
        TrinoTable table = new TrinoTable(
                session,
                part(written, written.catalog(), connection.getCatalog(), "catalog"),
                part(written, written.schema(), connection.getSchema(), "schema"),
                part(written, written.table(), null, "table"));
        Map<String, String> connectors = connectors(session);
        Relation pinned = switch (connectors.getOrDefault(table.catalog(), "")) {
            case DELTA -> TrinoDelta.pin(table, at, deltaRounding);
            case "iceberg" -> TrinoIceberg.pin(table, at);
            default -> null;
        };
        return pinned != null
                ? pinned
                : unpinned(session, table.name(), "a view or table whose history Trino does not show", at, connectors);
    }

    /** Trino folds a name even in quotes. */
    private static String part(
            TableName written, TableName.@Nullable Identifier part, @Nullable String usual, String what) {
        String name = part == null ? usual : part.text();
        if (name == null) {
            throw DatabaseErrors.incompleteName(written.written(), what);
        }
        return Syntax.LOWER.apply(name);
    }

    @Override
    public Relation query(Session session, String subquery, @Nullable String at) throws SQLException {
        isQuery = true;
        return unpinned(session, subquery, "a query on Trino", at, connectors(session));
    }

    /** Which value came from where is not known, so every timestamp counts as cut if any table that is read is. */
    private Relation unpinned(
            Session session, String from, String what, @Nullable String at, Map<String, String> connectors)
            throws SQLException {
        History history = History.unpinned(what, at);
        List<SqlColumn> columns = TrinoTypes.columns(session, from, (column, type) -> type);
        if (columns.stream().noneMatch(column -> TrinoTypes.hasTimestamp(column.type()))) {
            return new Relation(from, columns, history);
        }
        Set<String> read = connectorsRead(session, from, connectors);
        if (read.contains(DELTA) || read.contains("lakehouse")) {
            columns = TrinoTypes.columns(session, from, (column, type) -> TrinoTypes.milliseconds(type, deltaRounding));
            List<String> warnings = new ArrayList<>(history.warnings());
            warnings.add(TrinoDelta.roundingWarning(deltaRounding));
            history = new History.Plain(history.pin(), warnings);
        } else if (read.contains("hive")) {
            // Hive's connector rounds to the digits that it is set to show.
            columns = TrinoTypes.columns(
                    session,
                    from,
                    (column, type) -> type.precision() < 9 ? type.roundedBy(RoundingMode.HALF_UP) : type);
        }
        return new Relation(from, columns, history);
    }

    private static Map<String, String> connectors(Session session) throws SQLException {
        Map<String, String> connectors = new HashMap<>();
        for (List<String> row : session.texts("SELECT catalog_name, connector_name FROM system.metadata.catalogs")) {
            connectors.put(row.get(0), row.get(1).replace('-', '_'));
        }
        return connectors;
    }

    /** A catalog that the user may not see, or a plan that cannot be had, counts as Delta. */
    private static Set<String> connectorsRead(Session session, String from, Map<String, String> connectors) {
        try {
            String plan = session.text("EXPLAIN (TYPE IO, FORMAT JSON) SELECT * FROM " + from + " " + Relation.ALIAS);
            if (!(Json.parseObject(plan).get("inputTableColumnInfos") instanceof List<?> inputs)) {
                return Set.of(DELTA);
            }
            Set<String> read = new HashSet<>();
            for (Object input : inputs) {
                read.add(
                        input instanceof Map<?, ?> scan && scan.get("table") instanceof Map<?, ?> table
                                ? connectors.getOrDefault(String.valueOf(table.get("catalog")), DELTA)
                                : DELTA);
            }
            return read;
        } catch (SQLException | IOException e) {
            return Set.of(DELTA);
        }
    }

    @Override
    public String select(String value, SqlType type) {
        return TrinoValues.select(value, type, 0);
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        return TrinoValues.parse(row.getObject(index), type);
    }

    @Override
    public String text(String value, SqlType type) {
        return TrinoValues.text(value, type);
    }

    @Override
    public ConditionSql conditions() {
        return new TrinoConditions();
    }

    @Override
    public ErrorCode classify(SQLException failure) {
        int code = failure.getErrorCode();
        String message = Objects.toString(failure.getMessage(), "");
        if (!message.startsWith("Query failed")) {
            if (message.matches("(?s).*(?:Authentication failed|\\b401\\b.*Unauthorized).*")) {
                return ErrorCode.INVALID_CREDENTIALS;
            }
            return message.matches(
                            "(?is).*(?:connection property|TLS/SSL is required|Invalid (?:JDBC|Trino)|No host).*")
                    ? ErrorCode.INVALID_CONNECTION
                    : ErrorCode.DATABASE_FAILED;
        }
        return switch (code) {
            case PERMISSION_DENIED -> ErrorCode.ACCESS_DENIED;
            case QUERY_TEXT_TOO_LARGE, COMPILER_ERROR -> ErrorCode.LIMIT_EXCEEDED;
            case CATALOG_NOT_FOUND, SCHEMA_NOT_FOUND, TABLE_NOT_FOUND ->
                isQuery ? ErrorCode.QUERY_REFUSED : ErrorCode.NOT_A_TABLE;
            case NOT_SUPPORTED -> isQuery ? ErrorCode.QUERY_REFUSED : ErrorCode.UNSUPPORTED_FEATURE;
            default -> code < FIRST_INTERNAL ? ErrorCode.QUERY_REFUSED : ErrorCode.DATABASE_FAILED;
        };
    }
}
