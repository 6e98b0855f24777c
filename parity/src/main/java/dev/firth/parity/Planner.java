package dev.firth.parity;

import dev.firth.parity.CompareReport.Relaxed;
import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.filter.ConditionParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Applies the options to the columns of two sources, and refuses options that fit no column. */
final class Planner {
    private final Partners partners;
    private final CompareOptions options;
    private final Set<String> key = new LinkedHashSet<>();
    private final Set<String> only = new HashSet<>();
    private final Set<String> excluded = new HashSet<>();
    /** Dotted paths in lower case, with whether a field was found there. */
    private final Map<String, Boolean> excludedFields = new LinkedHashMap<>();

    private final Map<String, BinaryMode> binary = new HashMap<>();
    private final Forms forms = new Forms(this::excludesField);
    private final Map<String, Chosen> chosen = new LinkedHashMap<>();

    private record Chosen(Partners.Pair columns, Forms.Cells cells) {}

    private Planner(Partners partners, CompareOptions options) {
        this.partners = partners;
        this.options = options;
        options.key.forEach(name -> key.add(partners.require("The key", name)));
        options.only.forEach(name -> only.add(partners.require("The list of columns", name)));
        options.binaryColumns.forEach((name, mode) -> {
            Partners.Pair pair = partners.requirePair("A binary mode", name);
            if (!pair.left().type().anywhere(type -> type.kind() == ColumnType.Kind.BINARY)) {
                throw ParityErrors.usage(
                        "The column " + name + " is " + pair.left().type() + ", and has a binary mode",
                        "Use --exclude to leave out a column that is not binary");
            }
            CompareOptions.putOnce(binary, pair.left().name(), mode, "binary modes");
        });
        for (String name : options.excluded) {
            if (partners.find(name) == null && name.contains(".")) {
                excludedFields.put(name.toLowerCase(Locale.ROOT), false);
            } else {
                excluded.add(partners.require("The exclusion", name));
            }
        }
    }

    static Plan plan(Partners partners, CompareOptions options) {
        return new Planner(partners, options).plan();
    }

    private Plan plan() {
        partners.leftColumns().forEach(column -> consider(column, true));
        partners.onlyOnTheRight().forEach(column -> consider(column, false));
        excludedFields.forEach((path, found) -> {
            if (!found) {
                partners.require("The exclusion", path);
            }
        });
        List<String> names = chosen.keySet().stream().sorted(ColumnNames.ORDER).toList();
        boolean comparable = forms.differences.isEmpty();
        if (comparable && names.isEmpty() && !forms.skipped.isEmpty()) {
            throw ParityErrors.usage("Every column is left out", "Compare at least one");
        }
        Map<Integer, Tolerance> tolerances = comparable ? tolerances(names) : Map.of();
        Map<String, String> amounts = new LinkedHashMap<>();
        tolerances.forEach((position, tolerance) -> amounts.put(names.get(position), tolerance.text()));
        for (int i = 0; comparable && i < names.size(); i++) {
            if (Objects.requireNonNull(chosen.get(names.get(i)))
                            .cells
                            .left()
                            .form()
                            .rounds()
                    && !key.contains(names.get(i))) {
                tolerances.putIfAbsent(i, Tolerance.CUT);
            }
        }
        List<Integer> positions = comparable ? keyPositions(names, tolerances) : List.of();
        return new Plan(
                projection(names, positions, comparable, Partners.Pair::left, Forms.Cells::left),
                projection(names, positions, comparable, Partners.Pair::right, Forms.Cells::right),
                names,
                chosen.keySet().stream().map(names::indexOf).toList(),
                tolerances,
                !key.isEmpty(),
                forms.differences,
                new Relaxed(
                        List.copyOf(forms.rounded), amounts, List.copyOf(forms.byLength), List.copyOf(forms.skipped)),
                forms.warnings);
    }

    private void consider(Column column, boolean onTheLeft) {
        String name = column.name();
        if (excluded.contains(name) || (!only.isEmpty() && !only.contains(name) && !key.contains(name))) {
            forms.skipped.add(name);
            return;
        }
        Partners.Pair pair = onTheLeft ? partners.pair(name) : null;
        if (pair != null) {
            Forms.Cells cells = forms.unify(
                    name,
                    pair.left().type(),
                    pair.right().type(),
                    binary.getOrDefault(name, Objects.requireNonNullElse(options.binary, BinaryMode.BYTES)));
            if (cells != null) {
                chosen.put(name, new Chosen(pair, cells));
            }
        } else if (!key.contains(name) && partners.isImplicitlyNull(column, onTheLeft)) {
            forms.warnings.add("The column " + name + " is in no JSON record, and NULL in every row of the other side");
        } else {
            String type = column.type().toString();
            forms.differences.add(new SchemaDifference(name, onTheLeft ? type : null, onTheLeft ? null : type));
        }
    }

    private Partners.Pair filtered(String name) {
        Partners.Pair pair = partners.requirePair("The row filter", name);
        if (pair.left().type().rounding() != null || pair.right().type().rounding() != null) {
            forms.warnings.add("One side's reader rounds " + name
                    + ", so a row at the filter's edge may pass it on that side alone");
        }
        return pair;
    }

    private boolean excludesField(String path) {
        return excludedFields.replace(path.toLowerCase(Locale.ROOT), true) != null;
    }

    private Map<Integer, Tolerance> tolerances(List<String> names) {
        Map<Integer, Tolerance> byPosition = new TreeMap<>();
        Map<String, Tolerance> byName = new LinkedHashMap<>();
        options.tolerances.forEach((given, tolerance) ->
                CompareOptions.putOnce(byName, partners.require("A tolerance", given), tolerance, "tolerances"));
        byName.forEach((name, tolerance) -> {
            Chosen column = chosen.get(name);
            if (column == null || key.contains(name)) {
                throw ParityErrors.usage(
                        "The column " + name + " has a tolerance, and is "
                                + (column == null ? "left out" : "in the key"),
                        "Drop one of the two options");
            }
            tolerance.requireFit(name, column.cells.left());
            byPosition.put(names.indexOf(name), tolerance);
        });
        return byPosition;
    }

    /** Rows that agree only within a tolerance have to meet, so with no key the exact columns serve as one. */
    private List<Integer> keyPositions(List<String> names, Map<Integer, Tolerance> tolerances) {
        List<Integer> positions = new ArrayList<>();
        for (String name : key) {
            if (!names.contains(name)) {
                throw ParityErrors.usage(
                        "The column " + name + " is in the key, and left out", "Drop one of the two options");
            }
            positions.add(names.indexOf(name));
        }
        for (int i = 0; key.isEmpty() && !tolerances.isEmpty() && i < names.size(); i++) {
            if (!tolerances.containsKey(i)) {
                positions.add(i);
            }
        }
        return positions;
    }

    private Projection projection(
            List<String> names,
            List<Integer> positions,
            boolean comparable,
            Function<Partners.Pair, Column> columnOf,
            Function<Forms.Cells, Cell> cellOf) {
        List<Column> columns = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        for (String name : names) {
            Chosen column = Objects.requireNonNull(chosen.get(name));
            columns.add(columnOf.apply(column.columns));
            cells.add(cellOf.apply(column.cells));
        }
        Condition filter = options.filter == null || !comparable
                ? null
                : ConditionParser.parse(options.filter, name -> columnOf.apply(filtered(name)));
        return new Projection(columns, cells, positions, filter);
    }
}
