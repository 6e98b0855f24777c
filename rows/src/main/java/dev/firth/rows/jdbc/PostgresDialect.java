package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Connection;
import dev.firth.rows.Pin;
import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.storage.ErrorCode;
import java.net.URLEncoder;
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
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL, pinned by one read-only transaction at the level repeatable read. */
final class PostgresDialect implements Dialect {
    static final Syntax SYNTAX = new Syntax(
            '"',
            Syntax.LOWER,
            Set.of(Feature.ESCAPE_PREFIX, Feature.DOLLAR_QUOTES, Feature.NESTED_COMMENTS, Feature.ATOMIC_BLOCKS));

    /** Held, because a logger forgets its level once it is collected. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    /**
     * What decides how values are spelt, set for the transaction alone so that a pooler hands nothing on. The
     * transaction idles while the other side is read.
     */
    static final String SETTINGS = """
            SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 3;
            SET LOCAL bytea_output = 'hex'; SET LOCAL standard_conforming_strings = on;
            SET LOCAL cursor_tuple_fraction = 1; SET LOCAL idle_in_transaction_session_timeout = 0""";

    private Map<String, String> traits = Map.of();

    @Override
    public List<String> keys() {
        return List.of("host", "port", "database");
    }

    @Override
    public Login login(Connection connection) {
        // The driver logs a URL that it cannot parse, with any password in it.
        DRIVER_LOG.setLevel(Level.OFF);
        String database = connection.optional("database");
        if (database != null && connection.optional("url") != null) {
            throw connection.invalid("has both a url and a database", "Name the database in the url");
        }
        String path = "/" + (database == null ? "" : URLEncoder.encode(database, UTF_8));
        Login login = new Login(
                connection,
                DriverJars.bundled("org.postgresql.Driver"),
                Login.url(connection, "jdbc:postgresql:", 5432, path));
        login.suggest("ApplicationName", "firth");
        login.suggest("tcpKeepAlive", "true");
        login.suggest("connectTimeout", Integer.toString(Login.timeoutSeconds(connection)));
        login.set("binaryTransfer", "false");
        login.set("autosave", "never");
        return login;
    }

    @Override
    public void prepare(java.sql.Connection connection) throws SQLException {
        connection.setAutoCommit(false);
    }

    /** The driver would otherwise give the session the JVM's zone. */
    @Override
    public void prepareToWrite(java.sql.Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS.replace("SET LOCAL", "SET"));
        }
    }

    @Override
    public SqlType resultType(ResultSetMetaData meta, int index) throws SQLException {
        String name = meta.getColumnTypeName(index)
                .replace("smallserial", "int2")
                .replace("bigserial", "int8")
                .replace("serial", "int4");
        ColumnType type = PostgresTypes.scalar(name, meta.getPrecision(index), meta.getScale(index));
        return SqlType.of(type == null ? ColumnType.STRING : type, name);
    }

    @Override
    public @Nullable Object resultValue(ResultSet row, int index, SqlType type) throws SQLException {
        return read(row, index, type);
    }

    /** Text has no type, as a literal has none, so that the server takes it for whatever it is compared with. */
    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof String) {
            statement.setObject(index, value, java.sql.Types.OTHER);
        } else {
            Parameters.bind(statement, index, value);
        }
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    static PGConnection driver(Session session) throws SQLException {
        return session.connection().unwrap(PGConnection.class);
    }

    /** What the name may mean: each with its database, schema, name and kind, and whether row-level security applies. */
    static List<List<String>> candidates(Session session, TableName name) throws SQLException {
        return session.texts("""
                SELECT current_database(), n.nspname, c.relname, c.relkind, row_security_active(c.oid)
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(c.relname::text COLLATE "default") = lower(%s)
                AND %s ORDER BY 2, 3""".formatted(
                SYNTAX.literal(name.table().text()), name.schema() == null ? "pg_table_is_visible(c.oid)" : "TRUE"));
    }

    @Override
    public String database(Session session) throws SQLException {
        return session.text("SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()");
    }

    @Override
    public Relation table(Session session, TableName name, @Nullable String at) throws SQLException {
        session.execute(SETTINGS);
        List<List<String>> found = candidates(session, name);
        List<List<String>> names = found.stream().map(row -> row.subList(0, 3)).toList();
        List<String> row = found.get(names.indexOf(name.choose(names, SYNTAX)));
        String table = SYNTAX.name(row.subList(1, 3));
        String kind = row.get(3);
        session.connection().rollback();

        List<String> warnings = new ArrayList<>();
        if (row.get(4).equals("t")) {
            warnings.add(
                    "Row-level security applies to " + table + ", so only the rows that this user may see are read");
        }
        if (kind.equals("f")) {
            warnings.add(table + " is a foreign table, which holds still only if its wrapper keeps a snapshot");
        }
        begin(session, at);
        if ("rpv".contains(kind)) {
            // TRUNCATE empties a table even for older snapshots, so the lock has to come before the snapshot.
            session.execute("LOCK TABLE " + table + " IN ACCESS SHARE MODE");
        }
        return relation(session, table, table, at, warnings);
    }

    @Override
    public Relation query(Session session, String subquery, @Nullable String at) throws SQLException {
        begin(session, at);
        return relation(session, subquery, null, at, List.of());
    }

    private static void begin(Session session, @Nullable String at) throws SQLException {
        if (at != null && !at.matches("\\p{XDigit}+-\\p{XDigit}+-[0-9]+")) {
            throw DatabaseErrors.badPin(
                    at,
                    "PostgreSQL keeps no versions of a table",
                    "Leave the pin out, or give what pg_export_snapshot() returned in a transaction that is still open");
        }
        session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        if (at != null) {
            try {
                session.execute("SET TRANSACTION SNAPSHOT " + SYNTAX.literal(at));
            } catch (SQLException e) {
                throw session.failed(ErrorCode.PIN_UNAVAILABLE, e);
            }
        }
        session.execute(SETTINGS);
    }

    private Relation relation(
            Session session, String from, @Nullable String table, @Nullable String at, List<String> warnings)
            throws SQLException {
        List<SqlColumn> columns = new PostgresTypes(session).columns(from, table);
        List<String> facts = session.texts("""
                        SELECT txid_current_snapshot()::text, current_setting('server_encoding'),
                        current_setting('server_version_num'),
                        -- Compiling an expression over many columns takes longer than running it.
                        (SELECT set_config(name, 'off', true) FROM pg_catalog.pg_settings WHERE name = 'jit'),
                        """ + PostgresReaders.IDENTITY).get(0);
        PostgresReaders.add(session, facts.get(4), facts.get(5));
        traits = Map.of("encoding", facts.get(1), "version", facts.get(2));
        return new Relation(
                from, columns, new History.Plain(new Pin("transaction", at == null ? facts.get(0) : at), warnings));
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        String text = row.getString(index);
        return text == null ? null : PostgresValues.parse(text, type);
    }

    @Override
    public boolean readInBulk(Session session, List<SqlColumn> columns, String rows, Predicate<Batch> consumer)
            throws SQLException {
        if (!columns.isEmpty()) {
            PostgresCopyOut.read(session, columns, rows, consumer);
        }
        return !columns.isEmpty();
    }

    @Override
    public String text(String value, SqlType type) {
        return value + "::text";
    }

    @Override
    public ConditionSql conditions() {
        return new PostgresConditions("UTF8".equals(traits.get("encoding")));
    }

    @Override
    public Map<String, String> traits() {
        return traits;
    }

    @Override
    public ErrorCode classify(SQLException failure) {
        String message = Objects.toString(failure.getMessage(), "");
        return switch (Objects.toString(failure.getSQLState(), "")) {
            // The driver's own refusal to go on without a password.
            case "08004" -> message.contains("password") ? ErrorCode.INVALID_CREDENTIALS : ErrorCode.DATABASE_FAILED;
            case "72000" -> ErrorCode.PIN_UNAVAILABLE;
            case "22021", "22P05" -> ErrorCode.UNSUPPORTED_SCHEMA;
            case "22P02" -> message.contains("dimensions") ? ErrorCode.UNSUPPORTED_SCHEMA : ErrorCode.QUERY_REFUSED;
            default -> DatabaseErrors.byState(failure);
        };
    }
}
