package dev.firth.copy;

import dev.firth.copy.change.SystemColumns;
import dev.firth.copy.convert.Conversion;
import dev.firth.copy.convert.Types;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the columns that a copy writes with the sink's, and decides the types in which they are read and stored. */
final class Schemas {
    private static final String SINK_TYPE = "sink";

    final List<Column> read = new ArrayList<>();
    final List<Lane> lanes = new ArrayList<>();
    final List<Integer> key = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    private final Source source;
    private final Sink sink;
    private final CopyOptions options;
    private final List<Column> system;
    private final boolean sinkIsText;
    private @Nullable Map<String, Column> exact;
    private boolean guessesTypes;

    /**
     * Plans the lanes.
     *
     * @param existing the sink's columns, or null if they are defined by this copy
     */
    Schemas(Source source, Sink sink, @Nullable List<SinkColumn> existing, CopyOptions options) {
        this.source = source;
        this.sink = sink;
        this.options = options;
        this.system = options.increment != null && options.increment.systemColumns() ? SystemColumns.ALL : List.of();
        this.sinkIsText = sink.format().equals("csv") || sink.format().equals("json");
        Map<String, SinkColumn> held = new LinkedHashMap<>();
        Objects.requireNonNullElse(existing, List.<SinkColumn>of()).forEach(column -> held.put(column.name(), column));
        Map<String, Supply> written = bySinkNames(
                Selection.of(
                        Stream.concat(source.columns().stream(), system.stream())
                                .toList(),
                        options,
                        warnings::add),
                held);
        List<String> names = List.copyOf(written.keySet());
        List<String> keys = options.key.stream()
                .map(name -> Selection.name("--key", name, names))
                .distinct()
                .toList();
        Map<String, String> casts = new HashMap<>();
        options.casts.forEach((name, type) -> GivenSettings.putOnce(
                "--cast", casts, name.equals("*") ? name : Selection.name("--cast", name, names), type));
        if (options.mode == Mode.DELETE && options.rules.isEmpty()) {
            written.keySet().retainAll(keys);
        }
        if (existing != null) {
            checkDrift(written.keySet(), held);
        }
        written.forEach((name, supply) ->
                lanes.add(lane(name, supply, held.get(name), casts.getOrDefault(name, casts.get("*")))));
        keys.forEach(name -> key.add(List.copyOf(written.keySet()).indexOf(name)));
    }

    List<SinkColumn> columns() {
        return lanes.stream().map(Lane::column).toList();
    }

    /** Whether some new column is text only because it has no value. */
    boolean guessesTypes() {
        return guessesTypes;
    }

    /** A column for a condition. Text has the type in which it is copied, unless the sink only makes text of it. */
    Column tested(String name) {
        String found = Selection.name(
                "The condition",
                name,
                source.columns().stream().map(Column::name).toList());
        return read.stream()
                .filter(column -> column.name().equals(found))
                .findFirst()
                .orElseGet(() -> own(found));
    }

    /** In the order of the sink's columns, and the new ones after them. */
    private static Map<String, Supply> bySinkNames(Map<String, Supply> written, Map<String, SinkColumn> held) {
        Map<String, String> partners = ColumnNames.match(written.keySet(), held.keySet());
        Map<String, Supply> renamed = new LinkedHashMap<>();
        written.forEach((name, supply) -> {
            String own = partners.containsKey(name)
                    ? partners.get(name)
                    : name.matches("#\\d+") && !name.equals(supply.text())
                            ? Selection.name("The mapping", name, List.copyOf(held.keySet()))
                            : name;
            if (renamed.put(own, supply) != null) {
                throw CopyErrors.usage("Two columns would go to " + own, "Map each of the sink's columns once");
            }
        });
        Map<String, Supply> ordered = new LinkedHashMap<>();
        held.keySet().stream().filter(renamed::containsKey).forEach(name -> ordered.put(name, renamed.get(name)));
        ordered.putAll(renamed);
        return ordered;
    }

    private void checkDrift(Set<String> written, Map<String, SinkColumn> held) {
        List<String> extra =
                written.stream().filter(name -> !held.containsKey(name)).toList();
        Set<String> generated =
                ColumnNames.match(extra, sink.generatedColumns()).keySet();
        if (!generated.isEmpty()) {
            throw CopyErrors.generated(
                    extra.stream().filter(generated::contains).toList());
        }
        List<SinkColumn> unfilled = held.values().stream()
                .filter(column -> !written.contains(column.name()) && !column.hasDefault())
                .toList();
        List<String> missing = unfilled.stream().map(SinkColumn::name).toList();
        boolean addsRows = options.mode != Mode.DELETE && options.mode != Mode.UPDATE;
        // A user who lists columns means to leave the others out. JSON leaves out what is NULL throughout.
        boolean meant = !addsRows
                || options.sparse
                || !options.selected.isEmpty()
                || (source.format().equals("json") && extra.isEmpty());
        List<String> surprising = missing.stream()
                .filter(name -> !meant && ColumnNames.find(name, options.excluded) == null)
                .toList();
        if (!options.drift && (!extra.isEmpty() || !surprising.isEmpty())) {
            throw CopyErrors.drift(extra, surprising);
        }
        for (SinkColumn column : unfilled) {
            if (column.required() && addsRows) {
                throw new FirthException(
                        ErrorCode.SCHEMA_DRIFT,
                        "The sink's column " + column.name() + " cannot be NULL, and the source has nothing for it",
                        "Fill it with --map or --add");
            }
        }
        if (!extra.isEmpty()) {
            warnings.add("The sink gets the new columns " + String.join(", ", extra));
            if (options.increment != null && Plan.start(options) == Start.KEEP) {
                warnings.add("Rows of earlier runs are NULL there. If the source has values for them,"
                        + " load everything anew with --mode overwrite");
            }
        }
        if (addsRows && options.selected.isEmpty() && !missing.isEmpty()) {
            warnings.add("The source has nothing for " + String.join(", ", missing) + ", which new rows have as NULL");
        }
    }

    private Lane lane(String name, Supply supply, @Nullable SinkColumn existing, @Nullable String cast) {
        // A text file has names for its columns, and no types.
        SinkColumn held = sinkIsText ? null : existing;
        ColumnType named = cast == null || cast.equalsIgnoreCase(SINK_TYPE) ? null : Types.parse(cast);
        ColumnType asked = named != null ? named : held == null ? null : held.type();
        ColumnType given = ColumnType.STRING;
        int position = -1;
        if (supply.kind() == Mapping.Kind.COLUMN) {
            Column column = toRead(supply, asked);
            if (!read.contains(column)) {
                read.add(column);
            }
            position = read.indexOf(column);
            given = supply.type(column.type());
        }
        if (given.anywhere(type -> type.kind() == Kind.OTHER)) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "The column " + supply.text() + " has the type " + given + ", which Firth cannot read",
                    "Leave it out with --exclude, or convert it in a --query");
        }
        ColumnType offered = named == null ? given : named;
        SinkColumn column = held == null ? define(name, offered, named == null ? supply : null) : widen(held, offered);
        boolean loose = cast != null || position < 0 || (!supply.steps().isEmpty() && given.kind() == Kind.VARIANT);
        Conversion.Terms terms = new Conversion.Terms(loose, options.drift, options.zone, sink.holdsAnyNumber());
        List<Conversion> conversions = new ArrayList<>();
        if (named != null) {
            conversions.add(new Conversion(name, given, named, terms));
        }
        conversions.add(new Conversion(name, offered, column.type(), terms));
        return new Lane(
                supply,
                position,
                given,
                conversions,
                column,
                existing == null || (held != null && !held.equals(column)));
    }

    private Column toRead(Supply supply, @Nullable ColumnType asked) {
        boolean yields = asked != null
                && asked.kind() != Kind.NULL
                && asked.kind() != Kind.OTHER
                && supply.steps().isEmpty()
                && !isSystem(supply.text())
                && source.takesAnyType(supply.text());
        return asked != null && yields && !(options.drift && asked.isNested())
                ? new Column(supply.text(), asked)
                : own(supply.text());
    }

    private Column own(String name) {
        if (source instanceof Source.Untyped text && !isSystem(name)) {
            return text.exactColumn(name);
        } else if (exact == null) {
            List<Column> typed = source instanceof Source.Untyped ? List.of() : source.exactColumns();
            exact = ColumnNames.index(
                    Stream.concat(typed.stream(), system.stream()).toList());
        }
        return Objects.requireNonNull(exact.get(name));
    }

    private boolean isSystem(String name) {
        return system.stream().anyMatch(column -> column.name().equals(name));
    }

    private SinkColumn define(String name, ColumnType offered, @Nullable Supply supply) {
        ColumnType type = Types.withoutVoid(offered);
        if (!type.equals(offered) && !sinkIsText) {
            guessesTypes = true;
            warnings.add(
                    "Nothing tells the whole type of " + name + ", so it is " + type + ". Choose another with --cast");
        } else if (type.kind() == Kind.DECIMAL && type.precision() == 0 && !sink.holdsAnyNumber()) {
            boolean whole = supply != null && supply.steps().isEmpty();
            type = Digits.typeFor(
                    name, supply != null && whole ? source.parts(List.of(own(supply.text()))) : List.of());
            warnings.add("The sink has no number of any length, so " + name + " is " + type
                    + ". Choose another with --cast");
        }
        SinkColumn column = sink.define(new Column(name, type));
        if (column.type().kind() != type.kind() && !sinkIsText) {
            warnings.add("The sink has no type " + type + ", so " + name + " is " + column.type());
        }
        return column;
    }

    private SinkColumn widen(SinkColumn held, ColumnType offered) {
        ColumnType wider = options.drift ? Types.union(held.type(), offered) : held.type();
        if (wider.equals(held.type())) {
            return held;
        }
        SinkColumn defined = sink.define(new Column(held.name(), wider));
        if (!sink.widens(held, defined.type())) {
            return held;
        }
        warnings.add("The sink's column " + held.name() + " is widened from " + held.type() + " to " + defined.type());
        return new SinkColumn(
                held.name(),
                defined.type(),
                held.required(),
                held.hasDefault(),
                wider.isNested() ? nestedLimit(held, defined) : defined.limit());
    }

    /** The old limit knows the old fields, which keep their positions. */
    private static SinkColumn.@Nullable Limit nestedLimit(SinkColumn held, SinkColumn defined) {
        SinkColumn.Limit old = held.limit();
        SinkColumn.Limit added = defined.limit();
        if (old == null || added == null) {
            return old == null ? added : old;
        }
        return (values, row) -> {
            String objection = added.objection(values, row);
            return objection == null
                    ? old.objection(new Vector.Constant(Types.within(held.type(), values.get(row))), 0)
                    : objection;
        };
    }
}
