package dev.firth.parity;

import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.parity.Form.Shape;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the form in which two types can be compared, and notes what stands in the way or is lost. */
final class Forms {
    final List<SchemaDifference> differences = new ArrayList<>();
    final Set<String> rounded = new LinkedHashSet<>();
    final Set<String> byLength = new LinkedHashSet<>();
    final Set<String> skipped = new LinkedHashSet<>();
    final List<String> warnings = new ArrayList<>();
    private final Predicate<String> excluded;

    /** {@code excluded} tells by its dotted path whether a field of a struct is left out. */
    Forms(Predicate<String> excluded) {
        this.excluded = excluded;
    }

    /** One form, as each side reaches it. */
    record Cells(Cell left, Cell right) {}

    /** Null if the types differ, which is then noted, or if there is nothing to compare. */
    @Nullable
    Cells unify(String path, ColumnType left, ColumnType right, BinaryMode binary) {
        ColumnType one = left.kind() == Kind.NULL ? right : left;
        ColumnType other = right.kind() == Kind.NULL ? left : right;
        if (one.kind() == Kind.OTHER || other.kind() == Kind.OTHER) {
            throw ParityErrors.unreadableType(path, one.kind() == Kind.OTHER ? one : other);
        }
        Shape shape = common(one.kind(), other.kind());
        if (shape == null) {
            differences.add(new SchemaDifference(path, left.toString(), right.toString()));
            return null;
        }
        List<String> names = new ArrayList<>();
        List<Cells> children = new ArrayList<>();
        if (shape == Shape.STRUCT) {
            fields(path, one, other, binary, names, children);
        } else if (shape == Shape.LIST || shape == Shape.MAP) {
            for (int i = 0; i < one.children().size(); i++) {
                String childPath = path + "." + one.children().get(i).name();
                Cells child = unify(childPath, one.child(i), other.child(i), binary);
                if (child == null) {
                    // A list's length and a map's other half go with it, and the report must not hide that.
                    if (skipped.remove(childPath)) {
                        skipped.add(path);
                    }
                    return null;
                }
                children.add(child);
            }
        }
        Form form = children.isEmpty() && shape != Shape.STRUCT
                ? scalar(path, shape, one, other, binary)
                : new Form(
                        shape,
                        0,
                        null,
                        names,
                        children.stream().map(child -> child.left.form()).toList());
        return form == null
                ? null
                : new Cells(
                        new Cell(
                                form,
                                left,
                                0,
                                children.stream().map(Cells::left).toList()),
                        new Cell(
                                form,
                                right,
                                0,
                                children.stream().map(Cells::right).toList()));
    }

    private void fields(
            String path, ColumnType left, ColumnType right, BinaryMode binary, List<String> names, List<Cells> cells) {
        List<String> leftNames = List.copyOf(ColumnNames.index(left.children()).keySet());
        List<String> rightNames =
                List.copyOf(ColumnNames.index(right.children()).keySet());
        Map<String, String> partners = ColumnNames.match(leftNames, rightNames);
        for (String name : leftNames.stream().sorted(ColumnNames.ORDER).toList()) {
            int own = leftNames.indexOf(name);
            int theirs = partners.containsKey(name) ? rightNames.indexOf(partners.get(name)) : -1;
            if (isLeftOut(path + "." + name)) {
                continue;
            } else if (theirs < 0) {
                differences.add(
                        new SchemaDifference(path + "." + name, left.child(own).toString(), null));
                continue;
            }
            Cells field = unify(path + "." + name, left.child(own), right.child(theirs), binary);
            if (field != null) {
                names.add(name);
                cells.add(new Cells(at(field.left, own), at(field.right, theirs)));
            }
        }
        for (Column field : right.children()) {
            if (!partners.containsValue(field.name()) && !isLeftOut(path + "." + field.name())) {
                differences.add(new SchemaDifference(
                        path + "." + field.name(), null, field.type().toString()));
            }
        }
    }

    private boolean isLeftOut(String path) {
        boolean out = excluded.test(path);
        if (out) {
            skipped.add(path);
        }
        return out;
    }

    private @Nullable Form scalar(String path, Shape shape, ColumnType left, ColumnType right, BinaryMode binary) {
        if (shape == Shape.NUMBER) {
            return new Form(shape, Math.max(0, Math.max(left.scale(), right.scale())), null, List.of(), List.of());
        } else if (shape == Shape.TIME || shape == Shape.TIMESTAMP) {
            return time(path, shape, left, right);
        } else if (shape == Shape.JSON && (rounds(left) || rounds(right))) {
            rounded.add(path);
        }
        return shape != Shape.BYTES
                ? Form.of(shape)
                : switch (binary) {
                    case BYTES -> Form.of(Shape.BYTES);
                    case HASH -> Form.of(Shape.BYTES_HASH);
                    case LENGTH -> {
                        byLength.add(path);
                        yield Form.of(Shape.BYTES_LENGTH);
                    }
                    case SKIP -> {
                        skipped.add(path);
                        yield null;
                    }
                };
    }

    private Form time(String path, Shape shape, ColumnType left, ColumnType right) {
        if ((left.kind() == Kind.INSTANT) != (right.kind() == Kind.INSTANT)) {
            warnings.add("The column " + path + " has a time zone on one side only. The other's values count as UTC");
        }
        ColumnType coarse =
                right.rounding() != null && (left.rounding() == null || right.precision() < left.precision())
                        ? right
                        : left;
        if (coarse.rounding() == null) {
            return new Form(shape, 9, null, List.of(), List.of());
        }
        rounded.add(path);
        return new Form(shape, coarse.precision(), coarse.rounding(), List.of(), List.of());
    }

    private static boolean rounds(ColumnType type) {
        return type.anywhere(part -> part.rounding() != null);
    }

    private static Cell at(Cell cell, int position) {
        return new Cell(cell.form(), cell.type(), position, cell.children());
    }

    private static @Nullable Shape common(Kind left, Kind right) {
        Set<Shape> shapes = EnumSet.of(own(left), own(right));
        if (shapes.size() == 1) {
            return own(left);
        } else if (shapes.equals(EnumSet.of(Shape.NUMBER, Shape.FLOAT))) {
            return Shape.FLOAT;
        } else if (shapes.equals(EnumSet.of(Shape.DATE, Shape.TIMESTAMP))) {
            return Shape.TIMESTAMP;
        }
        boolean json = shapes.remove(Shape.JSON)
                && Collections.disjoint(shapes, EnumSet.of(Shape.BYTES, Shape.DATE, Shape.TIME, Shape.TIMESTAMP));
        return json ? Shape.JSON : null;
    }

    private static Shape own(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Shape.BOOLEAN;
            case INTEGER, DECIMAL -> Shape.NUMBER;
            case FLOAT, DOUBLE -> Shape.FLOAT;
            case STRING, NULL, OTHER -> Shape.TEXT;
            case BINARY -> Shape.BYTES;
            case DATE -> Shape.DATE;
            case TIME -> Shape.TIME;
            case TIMESTAMP, INSTANT -> Shape.TIMESTAMP;
            case VARIANT -> Shape.JSON;
            case LIST -> Shape.LIST;
            case MAP -> Shape.MAP;
            case STRUCT -> Shape.STRUCT;
        };
    }
}
