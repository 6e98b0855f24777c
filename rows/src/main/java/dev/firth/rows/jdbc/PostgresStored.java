package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A type as PostgreSQL stores it, with the exact bounds that a load must keep to. A domain is its base type.
 *
 * @param oid as an array or a record names it, which is a domain's own
 * @param name in SQL, with no modifier unless the column is yet to be made
 * @param modifier the catalog's, or -1
 * @param labels an enum's
 */
record PostgresStored(
        Wire wire,
        ColumnType type,
        int oid,
        String name,
        int modifier,
        List<PostgresStored> children,
        Set<String> labels) {
    static final int NO_MODIFIER = -1;
    private static final int TEXT_OID = 25;
    /** What the catalog adds to the modifier of a numeric or a text. */
    private static final int HEADER = 4;

    private static final int MOST_DIGITS = 1000;

    /** The binary forms of COPY. */
    enum Wire {
        BOOL,
        INT2,
        INT4,
        INT8,
        FLOAT4,
        FLOAT8,
        NUMERIC,
        MONEY,
        TEXT,
        ENUM,
        BYTEA,
        UUID,
        DATE,
        TIME,
        TIMESTAMP,
        JSON,
        JSONB,
        ARRAY,
        /** An array's outer dimensions. */
        MATRIX,
        RECORD,
        /** Sent as text to a temporary table, and cast from there. */
        CAST
    }

    static PostgresStored scalar(Wire wire, ColumnType type, String name, int modifier) {
        return new PostgresStored(wire, type, 0, name, modifier, List.of(), Set.of());
    }

    /** By the catalog's name for a built-in type. */
    static PostgresStored builtIn(String typname, String name, int modifier) {
        Wire wire = switch (typname) {
            case "bool",
                    "int2",
                    "int4",
                    "int8",
                    "float4",
                    "float8",
                    "numeric",
                    "bytea",
                    "uuid",
                    "date",
                    "time",
                    "json",
                    "jsonb" -> Wire.valueOf(Syntax.UPPER.apply(typname));
            case "text", "varchar", "bpchar", "name", "citext" -> Wire.TEXT;
            case "timestamp", "timestamptz" -> Wire.TIMESTAMP;
            default -> Wire.CAST;
        };
        ColumnType type =
                PostgresTypes.scalar(typname, modifier == NO_MODIFIER ? 0 : digits(modifier), scale(modifier));
        if (type != null && (wire == Wire.TIME || wire == Wire.TIMESTAMP) && modifier != NO_MODIFIER) {
            type = ColumnType.of(type.kind(), modifier);
        }
        return scalar(wire, type == null ? ColumnType.STRING : type, name, modifier);
    }

    /** How a new column is held. */
    static PostgresStored define(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> plain("bool", "boolean");
            case INTEGER ->
                type.precision() > 32
                        ? plain("int8", "bigint")
                        : type.precision() > 16 ? plain("int4", "integer") : plain("int2", "smallint");
            case DECIMAL ->
                type.precision() == 0
                                || type.precision() > MOST_DIGITS
                                || type.scale() < 0
                                || type.scale() > type.precision()
                        ? plain("numeric", "numeric")
                        : builtIn(
                                "numeric",
                                "numeric(" + type.precision() + "," + type.scale() + ")",
                                ((type.precision() << 16) | type.scale()) + HEADER);
            case FLOAT -> plain("float4", "real");
            case DOUBLE -> plain("float8", "double precision");
            case STRING -> plain("text", "text");
            case BINARY -> plain("bytea", "bytea");
            case DATE -> plain("date", "date");
            case TIME -> plain("time", "time");
            case TIMESTAMP -> plain("timestamp", "timestamp");
            case INSTANT -> plain("timestamptz", "timestamptz");
            // PostgreSQL's arrays of arrays must be rectangles.
            case LIST -> {
                if (type.child(0).isNested() || type.child(0).kind() == Kind.NULL) {
                    yield plain("jsonb", "jsonb");
                }
                PostgresStored element = define(type.child(0));
                yield element.array(Wire.ARRAY, element.name + "[]");
            }
            case VARIANT, MAP, STRUCT -> plain("jsonb", "jsonb");
            case NULL, OTHER -> throw new IllegalArgumentException(type.toString());
        };
    }

    private static PostgresStored plain(String typname, String name) {
        return builtIn(typname, name, NO_MODIFIER);
    }

    PostgresStored array(Wire form, String arrayName) {
        return new PostgresStored(form, ColumnType.list(type), 0, arrayName, modifier, List.of(this), Set.of());
    }

    /** An array with so many levels of lists, since PostgreSQL does not hold one to the dimensions that it declares. */
    PostgresStored withLevels(int levels) {
        PostgresStored shaped = this;
        while (shaped.wire == Wire.MATRIX) {
            shaped = shaped.children.get(0);
        }
        while (shaped.type.kind() == Kind.LIST && levels(shaped.type) < levels) {
            shaped = shaped.array(Wire.MATRIX, name).withOid(oid);
        }
        return shaped;
    }

    static int levels(ColumnType type) {
        return type.kind() == Kind.LIST ? 1 + levels(type.child(0)) : 0;
    }

    PostgresStored withOid(int number) {
        return new PostgresStored(wire, type, wire == Wire.CAST ? TEXT_OID : number, name, modifier, children, labels);
    }

    boolean anywhere(Predicate<PostgresStored> test) {
        return test.test(this) || children.stream().anyMatch(child -> child.anywhere(test));
    }

    boolean needsCast() {
        return anywhere(part -> part.wire == Wire.CAST);
    }

    /** The most characters of a text, or 0. */
    int length() {
        return modifier == NO_MODIFIER ? 0 : modifier - HEADER;
    }

    static int digits(int modifier) {
        return (modifier - HEADER) >> 16;
    }

    /** Eleven bits with a sign. */
    static int scale(int modifier) {
        return (((modifier - HEADER) & 0x7FF) ^ 0x400) - 0x400;
    }
}
