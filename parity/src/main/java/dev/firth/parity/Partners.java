package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.filter.Filters;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which column of the right side goes with each of the left, and the types in which the two are read. */
final class Partners {
    private final Source left;
    private final Source right;
    private final Map<String, Column> leftColumns;
    private final Map<String, Column> rightColumns;
    private final Map<String, String> rightOf = new HashMap<>();

    /** Two columns, each with the type to ask its source for. */
    record Pair(Column left, Column right) {}

    Partners(Source left, Source right, Map<String, String> renames) {
        this.left = left;
        this.right = right;
        this.leftColumns = ColumnNames.index(left.columns());
        this.rightColumns = ColumnNames.index(right.columns());
        Set<String> spareLeft = new LinkedHashSet<>(leftColumns.keySet());
        Set<String> spareRight = new LinkedHashSet<>(rightColumns.keySet());
        renames.forEach((from, to) -> {
            String own = require("The mapping", from, "the left side", leftColumns.keySet());
            String theirs = require("The mapping", to, "the right side", rightColumns.keySet());
            if (!spareLeft.remove(own) || !spareRight.remove(theirs)) {
                throw ParityErrors.usage("The mapping uses " + from + " or " + to + " twice", "Map each column once");
            }
            rightOf.put(own, theirs);
        });
        rightOf.putAll(ColumnNames.match(spareLeft, spareRight));
    }

    Collection<Column> leftColumns() {
        return leftColumns.values();
    }

    List<Column> onlyOnTheRight() {
        List<Column> columns = new ArrayList<>(rightColumns.values());
        Set<String> taken = new HashSet<>(rightOf.values());
        columns.removeIf(column -> taken.contains(column.name()));
        return columns;
    }

    /** The name by which a column goes: the left side's, unless only the right has it. Null if neither does. */
    @Nullable
    String find(String name) {
        String own = ColumnNames.find(name, leftColumns.keySet());
        String theirs = own == null ? ColumnNames.find(name, rightColumns.keySet()) : null;
        for (Map.Entry<String, String> pair : rightOf.entrySet()) {
            own = pair.getValue().equals(theirs) ? pair.getKey() : own;
        }
        return own == null ? theirs : own;
    }

    /** {@code role} starts the message for a name that neither side has. */
    String require(String role, String name) {
        String found = find(name);
        return found == null ? require(role, name, "the left side", leftColumns.keySet()) : found;
    }

    /** For a column that both sides need to have. */
    Pair requirePair(String role, String name) {
        String found = require(role, name);
        Pair pair = pair(found);
        if (pair == null) {
            boolean own = leftColumns.containsKey(found);
            throw ParityErrors.noColumn(
                    role, name, own ? "the right side" : "the left side", (own ? rightColumns : leftColumns).keySet());
        }
        return pair;
    }

    /** Null if the left column has no partner. */
    @Nullable
    Pair pair(String name) {
        Column own = leftColumns.get(name);
        Column theirs = rightColumns.get(rightOf.get(name));
        if (own == null || theirs == null) {
            return null;
        }
        boolean ownYields = left.takesAnyType(own.name());
        boolean theirsYields = right.takesAnyType(theirs.name());
        if (left instanceof Source.Untyped one && right instanceof Source.Untyped other) {
            ColumnType type = one.commonType(own.name(), other, theirs.name());
            return new Pair(new Column(own.name(), type), new Column(theirs.name(), type));
        } else if (ownYields && isReadable(theirs) && !(theirsYields && left instanceof Source.Untyped)) {
            return new Pair(new Column(own.name(), theirs.type()), theirs);
        }
        return new Pair(own, theirsYields && isReadable(own) ? new Column(theirs.name(), own.type()) : theirs);
    }

    /** JSON writers leave out NULLs, so a column that is NULL throughout is in none of their records. */
    boolean isImplicitlyNull(Column column, boolean onTheLeft) {
        if (!(onTheLeft ? right : left).format().equals("json") || column.type().kind() == ColumnType.Kind.OTHER) {
            return false;
        }
        return Filters.parts(onTheLeft ? left : right, List.of(), new Condition.Not(new Condition.IsNull(column)))
                .stream()
                .noneMatch(Part::hasRows);
    }

    private static boolean isReadable(Column column) {
        return column.type().kind() != ColumnType.Kind.NULL && column.type().kind() != ColumnType.Kind.OTHER;
    }

    private static String require(String role, String name, String side, Collection<String> names) {
        String found = ColumnNames.find(name, names);
        if (found == null) {
            throw ParityErrors.noColumn(role, name, side, names);
        }
        return found;
    }
}
