package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;

/** What JDBC's metadata does not tell about writing to an engine. */
enum GenericProduct {
    H2,
    SQLITE,
    MYSQL,
    SQL_SERVER,
    ORACLE,
    OTHER;

    static GenericProduct named(String product) {
        return switch (product) {
            case "H2" -> H2;
            case "SQLite" -> SQLITE;
            case "MySQL", "MariaDB" -> MYSQL;
            case "Microsoft SQL Server" -> SQL_SERVER;
            case "Oracle" -> ORACLE;
            default -> OTHER;
        };
    }

    /** Chooses this engine's own. An empty text says that it has none. */
    private String pick(String h2, String sqlite, String mysql, String sqlServer, String oracle, String other) {
        return switch (this) {
            case H2 -> h2;
            case SQLITE -> sqlite;
            case MYSQL -> mysql;
            case SQL_SERVER -> sqlServer;
            case ORACLE -> oracle;
            case OTHER -> other;
        };
    }

    /** Names of types that hold a column, the best first and with bars between them. */
    String typeNames(ColumnType type) {
        String bounds = "(" + type.precision() + "," + type.scale() + ")";
        return switch (type.kind()) {
            case BOOLEAN -> pick("BOOLEAN", "BOOLEAN", "BIT(1)", "BIT", "", "BOOLEAN|BOOL");
            case INTEGER ->
                type.precision() > 32
                        ? pick("BIGINT", "BIGINT", "BIGINT", "BIGINT", "NUMBER(19)", "BIGINT|INT8")
                        : pick("INTEGER", "BIGINT", "INT", "INT", "NUMBER(10)", "INTEGER|INT4|INT");
            case DECIMAL ->
                type.precision() == 0
                        ? pick("DECFLOAT", "NUMERIC", "", "", "", "")
                        : type.precision() > (this == MYSQL ? 65 : this == H2 || this == SQLITE ? 1000 : 38)
                                ? ""
                                : "DECIMAL" + bounds + (this == OTHER ? "|NUMERIC" + bounds : "");
            // MySQL prints only six digits of a FLOAT.
            case FLOAT -> pick("REAL", "DOUBLE", "DOUBLE", "REAL", "BINARY_FLOAT", "REAL|FLOAT4");
            case DOUBLE ->
                pick(
                        "DOUBLE PRECISION",
                        "DOUBLE",
                        "DOUBLE",
                        "FLOAT",
                        "BINARY_DOUBLE",
                        "DOUBLE PRECISION|DOUBLE|FLOAT8");
            case STRING ->
                pick(
                        "VARCHAR",
                        "TEXT",
                        "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                        "NVARCHAR(MAX)",
                        "VARCHAR2(4000 CHAR)",
                        "TEXT|VARCHAR(4000)");
            case BINARY -> pick("VARBINARY", "BLOB", "LONGBLOB", "VARBINARY(MAX)", "BLOB", "BYTEA|BLOB");
            case DATE -> pick("DATE", "DATE", "DATE", "DATE", "", "DATE");
            case TIME -> pick("TIME(9)", "TIME", "TIME(6)", "TIME(7)", "", "TIME(6)");
            case TIMESTAMP ->
                pick("TIMESTAMP(9)", "TIMESTAMP", "DATETIME(6)", "DATETIME2(7)", "TIMESTAMP(9)", "TIMESTAMP(6)");
            case INSTANT ->
                pick(
                        "TIMESTAMP(9) WITH TIME ZONE",
                        "TIMESTAMPTZ",
                        "TIMESTAMP(6) NULL",
                        "DATETIMEOFFSET(7)",
                        "TIMESTAMP(9) WITH TIME ZONE",
                        "TIMESTAMPTZ(6)");
            case VARIANT, LIST, MAP, STRUCT -> pick("JSON", "JSON", "JSON", "", "", "");
            case NULL, OTHER -> "";
        };
    }

    /** The digits of a second in those types. */
    int secondDigits(Kind kind) {
        return switch (this) {
            case H2, ORACLE -> 9;
            case SQLITE -> kind == Kind.INSTANT ? 6 : 9;
            case SQL_SERVER -> 7;
            case MYSQL, OTHER -> 6;
        };
    }

    String nameType() {
        return pick(
                "VARCHAR(256)",
                "TEXT",
                "VARCHAR(190) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                "NVARCHAR(190)",
                "VARCHAR2(256 CHAR)",
                "VARCHAR(190)");
    }

    String longTextTypes() {
        return pick("CLOB", "TEXT", "LONGTEXT CHARACTER SET utf8mb4", "VARCHAR(MAX)", "CLOB", "CLOB|TEXT");
    }

    /** A statement that deletes one of the rows that pass, or an empty text if none is known. */
    String deleteOne(String table, String test) {
        String all = "DELETE FROM " + table + " WHERE " + test;
        return pick(
                all + " FETCH FIRST ROW ONLY",
                "DELETE FROM " + table + " WHERE _rowid_ = (SELECT _rowid_ FROM " + table + " WHERE " + test
                        + " LIMIT 1)",
                all + " LIMIT 1",
                "DELETE TOP (1) FROM " + table + " WHERE " + test,
                all + " AND ROWNUM = 1",
                "");
    }

    /** Makes the session refuse what it would cut, and keeps its zone out of the values. */
    String setUp() {
        return pick(
                "SET TIME ZONE 'UTC'",
                "",
                "",
                "SET ANSI_WARNINGS ON; SET NOCOUNT OFF",
                "ALTER SESSION SET TIME_ZONE = '+00:00'",
                "");
    }
}
