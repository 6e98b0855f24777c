package dev.firth.copy.convert;

import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Variant;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way from one type to another. Several threads may use one. */
public final class Conversion {
    private final ColumnType from;
    private final ColumnType to;
    private final Terms terms;
    private final List<Conversion> children = new ArrayList<>();
    /** For each field of the struct that is made, its position in the one that is given, or -1. */
    private final List<Integer> positions = new ArrayList<>();

    /**
     * What the user has allowed.
     *
     * @param cast whether the kind may change
     * @param drift whether a struct may lack fields
     * @param anyNumber whether a decimal can be NaN or infinite
     */
    public record Terms(
            boolean cast, boolean drift, @Nullable ZoneId zone, boolean anyNumber) {}

    /**
     * Refuses types between which the terms allow no way.
     *
     * @param column names it in a refusal
     */
    public Conversion(String column, ColumnType from, ColumnType to, Terms terms) {
        this(column, column, from, to, terms);
    }

    private Conversion(String column, String path, ColumnType from, ColumnType to, Terms terms) {
        this.from = from;
        this.to = to;
        this.terms = terms;
        if (from.kind() == Kind.STRUCT && to.kind() == Kind.STRUCT) {
            matchFields(column, path);
        } else if (from.isNested() && from.kind() == to.kind()) {
            for (int i = 0; i < to.children().size(); i++) {
                children.add(new Conversion(
                        column, path + "." + to.children().get(i).name(), from.child(i), to.child(i), terms));
            }
        } else if (from.kind() != Kind.NULL) {
            requireWay(column, path);
        }
    }

    public ColumnType to() {
        return to;
    }

    /**
     * The value in the new type.
     *
     * @throws Misfit if it would be another value there
     */
    public @Nullable Object apply(@Nullable Object value) {
        if (value == null) {
            return null;
        } else if (to.kind() == Kind.VARIANT) {
            return toVariant(value);
        } else if (value instanceof Variant variant) {
            return to.kind() == Kind.STRING ? variant.toString() : FromJson.convert(variant.json(), to, terms);
        } else if (!to.isNested()) {
            return from.isNested() ? Json.write(JsonValues.of(from, value)) : Scalars.convert(value, to, terms);
        } else if (!from.isNested()) {
            return FromJson.convert(parse(value).json(), to, terms);
        } else if (value instanceof Object[] fields) {
            return fields(fields);
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (Object item : (List<?>) value) {
            if (to.kind() == Kind.MAP) {
                Object[] pair = (Object[]) item;
                if (pair[0] == null) {
                    throw new Misfit("has a NULL key");
                }
                items.add(new @Nullable Object[] {
                    children.get(0).apply(pair[0]), children.get(1).apply(pair[1])
                });
            } else {
                items.add(children.get(0).apply(item));
            }
        }
        return items;
    }

    /** Whether every value stays the same number, text or time, so that a proof can compare the two as they are. */
    public boolean keepsKind() {
        return from.kind() == to.kind() ? !from.isNested() : isExact(from.kind()) && isExact(to.kind());
    }

    private @Nullable Object[] fields(Object[] given) {
        @Nullable Object[] made = new Object[positions.size()];
        for (int i = 0; i < made.length; i++) {
            made[i] = positions.get(i) < 0 ? null : children.get(i).apply(given[positions.get(i)]);
        }
        return made;
    }

    private Variant toVariant(Object value) {
        if (from.kind() == Kind.STRING) {
            return parse(value);
        } else if (from.anywhere(type -> type.kind() == Kind.MAP)) {
            requireDistinctKeys(from, value);
        }
        return value instanceof Variant variant ? variant : new Variant(JsonValues.of(from, value));
    }

    /** An object would keep only the last of them. */
    private static void requireDistinctKeys(ColumnType type, @Nullable Object value) {
        if (value instanceof Object[] fields) {
            for (int i = 0; i < fields.length; i++) {
                requireDistinctKeys(type.child(i), fields[i]);
            }
        } else if (value instanceof List<?> items) {
            if (JsonValues.of(type, value) instanceof Map<?, ?> object && object.size() < items.size()) {
                throw new Misfit("has a key twice");
            }
            items.forEach(item -> requireDistinctKeys(type.kind() == Kind.MAP ? type : type.child(0), item));
        }
    }

    private static Variant parse(Object value) {
        Variant parsed = value instanceof String text ? Variant.parse(text) : null;
        if (parsed == null) {
            throw new Misfit("is not JSON");
        }
        return parsed;
    }

    private void matchFields(String column, String path) {
        List<String> given = List.copyOf(ColumnNames.index(from.children()).keySet());
        Map<String, String> partners =
                ColumnNames.match(ColumnNames.index(to.children()).keySet(), given);
        for (String name : given) {
            if (!partners.containsValue(name)) {
                throw new FirthException(
                        ErrorCode.SCHEMA_DRIFT,
                        "The sink has no field " + path + "." + name,
                        terms.drift ? "This sink cannot add it. Use --mode recreate" : "Give --allow-drift to add it");
            }
        }
        for (Column field : to.children()) {
            int position = partners.containsKey(field.name()) ? given.indexOf(partners.get(field.name())) : -1;
            if (position < 0 && !terms.drift) {
                throw new FirthException(
                        ErrorCode.SCHEMA_DRIFT,
                        "The source has no field " + path + "." + field.name(),
                        "Give --allow-drift to leave it NULL");
            }
            positions.add(position);
            children.add(new Conversion(
                    column,
                    path + "." + field.name(),
                    position < 0 ? ColumnType.NULL : from.child(position),
                    field.type(),
                    terms));
        }
    }

    private void requireWay(String column, String path) {
        Kind one = from.kind();
        Kind other = to.kind();
        String types = "The column " + path + " is " + from + " in the source and " + to + " in the sink";
        String cast = "--cast " + column + "=sink";
        boolean shifts = isDated(one) && isDated(other) && (one == Kind.INSTANT) != (other == Kind.INSTANT);
        if (from.rounding() != null && !terms.cast) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "The source's reader cuts the column " + path + " to " + from
                            + ", and the table may hold more digits",
                    "Copy from the table's own path, or accept that with " + cast);
        } else if (shifts && terms.zone == null) {
            throw new FirthException(
                    ErrorCode.SCHEMA_DRIFT, types + ", so only one has a time zone", "Name the zone, as in --zone UTC");
        } else if (one == other
                || (isNumber(one) && isNumber(other))
                || (shifts && one != Kind.DATE && other != Kind.DATE)
                || (from.isNested() && other == Kind.VARIANT)
                || (one == Kind.VARIANT && to.isNested())) {
            return;
        }
        boolean possible = one != Kind.OTHER
                && other != Kind.OTHER
                && other != Kind.NULL
                && (one == Kind.STRING
                        || other == Kind.STRING
                        || one == Kind.VARIANT
                        || other == Kind.VARIANT
                        || (isDated(one) && isDated(other))
                        || (one == Kind.BOOLEAN && isExact(other))
                        || (isExact(one) && other == Kind.BOOLEAN));
        if (!possible || !terms.cast) {
            throw new FirthException(
                    ErrorCode.SCHEMA_DRIFT,
                    types,
                    possible
                            ? "To convert its values, give " + cast
                            : "Leave it out with --exclude, or use --mode recreate");
        }
    }

    private static boolean isExact(Kind kind) {
        return kind == Kind.INTEGER || kind == Kind.DECIMAL;
    }

    private static boolean isNumber(Kind kind) {
        return isExact(kind) || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    private static boolean isDated(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }
}
