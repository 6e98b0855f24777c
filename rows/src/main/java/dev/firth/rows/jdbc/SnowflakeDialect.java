package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Connection;
import dev.firth.rows.Pin;
import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.storage.ErrorCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Snowflake, pinned by time travel. */
final class SnowflakeDialect implements Dialect {
    static final Syntax SYNTAX = new Syntax(
            '"', Syntax.UPPER, Set.of(Feature.BACKSLASH_ESCAPES, Feature.DOLLAR_QUOTES, Feature.SLASH_COMMENTS));

    private static final String SHORT_FLOATS =
            "A variant on Snowflake holds floats, of which Snowflake prints 16 digits."
                    + " A difference in the 17th can be missed, or be reported falsely";

    /** The history holds this list, since reads add to it. */
    private final CopyOnWriteArrayList<String> warnings = new CopyOnWriteArrayList<>();

    private List<String> schema = List.of();
    private SnowflakeChanges changes = new SnowflakeChanges("a query", null, null);

    @Override
    public List<String> keys() {
        return SnowflakeLogin.KEYS;
    }

    @Override
    public Login login(Connection connection) {
        return SnowflakeLogin.of(connection);
    }

    /** The login has set the session's parameters. */
    @Override
    public void prepare(java.sql.Connection connection) {}

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Relation table(Session session, TableName name, @Nullable String at) throws SQLException {
        SnowflakeNames names = new SnowflakeNames(session);
        List<String> stored = names.find(name);
        String table = SYNTAX.name(stored);
        Map<String, String> facts = SnowflakeNames.facts(session, stored);
        schema = names.home().isEmpty() ? stored.subList(0, 2) : names.home();
        changes = new SnowflakeChanges(table, facts, null);
        if (facts == null) {
            return unpinned(session, table, "the view " + table, at);
        } else if ("Y".equals(facts.get("is_external")) || "0".equals(facts.get("retention_time"))) {
            return unpinned(session, table, table + ", a table with no time travel", at);
        }
        boolean iceberg = "Y".equals(facts.get("is_iceberg"));
        if (iceberg) {
            warnings.add(table + " is an Iceberg table. If another catalog manages it, a refresh during the run can"
                    + " bring in commits from before the pin");
        }
        // Policies can show each role other rows.
        String identity = iceberg || "Y".equals(facts.get("is_hybrid"))
                ? null
                : String.join(" ", table, facts.get("created_on"), names.role());
        SnowflakeHistory history = SnowflakeHistory.take(session, table, identity, at, warnings);
        changes = new SnowflakeChanges(table, facts, history);
        String from = table + " AT" + SnowflakeHistory.point(history.time());
        return new Relation(from, table, SnowflakeTypes.columns(session, from), history);
    }

    @Override
    public Relation query(Session session, String subquery, @Nullable String at) throws SQLException {
        schema = new SnowflakeNames(session).home();
        return unpinned(session, subquery, "a query on Snowflake", at);
    }

    @Override
    public SqlSource source(String format, Session session, Relation relation) {
        return new SnowflakeSource(session, this, relation, changes, schema);
    }

    private Relation unpinned(Session session, String from, String what, @Nullable String at) throws SQLException {
        warnings.addAll(History.unpinned(what, at).warnings());
        return new Relation(from, SnowflakeTypes.columns(session, from), new History.Plain(Pin.NONE, warnings));
    }

    @Override
    public String select(String value, SqlType type) {
        return SnowflakeTypes.select(value, type.kind());
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        String text = row.getString(index);
        return text == null ? null : parse(text, type.kind());
    }

    Object parse(String text, Kind kind) {
        return kind == Kind.VARIANT
                ? VariantTexts.parse(text, () -> warnings.addIfAbsent(SHORT_FLOATS))
                : SnowflakeTypes.parse(text, kind);
    }

    @Override
    public boolean roundedVariants() {
        return warnings.contains(SHORT_FLOATS);
    }

    /** Texts of different collations cannot even be joined. */
    @Override
    public String text(String value, SqlType type) {
        return SnowflakeSql.uncollated(value);
    }

    @Override
    public ConditionSql conditions() {
        return new SnowflakeConditions();
    }

    @Override
    public ErrorCode classify(SQLException failure) {
        int code = failure.getErrorCode();
        return switch (code) {
            // Beyond the retention period or before the table was made, and in the future.
            case 707, 708 -> ErrorCode.PIN_UNAVAILABLE;
            case 2003, 2043 -> ErrorCode.NOT_A_TABLE;
            case 3001 -> ErrorCode.ACCESS_DENIED;
            // No warehouse; a property that the driver refuses; a role, or another default, that the user lacks.
            case 606, 200_047, 390_186, 390_189, 390_201 -> ErrorCode.INVALID_CONNECTION;
            // The server's own codes for sessions. All but these few are refusals to open one.
            case 390_111, 390_112, 390_114, 390_400 -> ErrorCode.DATABASE_FAILED;
            default -> code / 10_000 == 39 ? ErrorCode.INVALID_CREDENTIALS : DatabaseErrors.byState(failure);
        };
    }
}
