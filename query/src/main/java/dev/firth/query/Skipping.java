package dev.firth.query;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the comparisons in a WHERE that every row must pass, by which files may be skipped. DuckDB still tests rows. */
final class Skipping {
    private static final Pattern TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");
    private static final Map<String, Condition.Operator> OPERATORS = Map.of(
            "COMPARE_EQUAL", Condition.Operator.EQUAL,
            "COMPARE_LESSTHAN", Condition.Operator.LESS,
            "COMPARE_LESSTHANOREQUALTO", Condition.Operator.LESS_OR_EQUAL,
            "COMPARE_GREATERTHAN", Condition.Operator.GREATER,
            "COMPARE_GREATERTHANOREQUALTO", Condition.Operator.GREATER_OR_EQUAL);
    private static final Condition ANY = new Condition.And(List.of());

    private final Outline outline;
    private final Outline.Reference reference;
    private final String qualifier;
    private final List<Column> columns;

    /** The qualifier is the name by which only this table is known, or empty. */
    Skipping(Outline outline, Outline.Reference reference, String qualifier, List<Column> columns) {
        this.outline = outline;
        this.reference = reference;
        this.qualifier = Outline.fold(qualifier);
        this.columns = columns;
    }

    /** True for every row that the WHERE keeps, and perhaps for more. */
    Condition condition() {
        return condition(reference.where());
    }

    private Condition condition(Node node) {
        List<Node> children = node.list("children");
        Condition.Operator operator = OPERATORS.get(node.type());
        return switch (node.type()) {
            case "CONJUNCTION_AND" ->
                new Condition.And(children.stream().map(this::condition).toList());
            case "CONJUNCTION_OR" ->
                new Condition.Or(children.stream().map(this::condition).toList());
            case "COMPARE_IN" ->
                new Condition.Or(children.stream()
                        .skip(1)
                        .map(value -> compare(children.get(0), Condition.Operator.EQUAL, value))
                        .toList());
            case "COMPARE_BETWEEN" ->
                new Condition.And(List.of(
                        compare(node.get("input"), Condition.Operator.GREATER_OR_EQUAL, node.get("lower")),
                        compare(node.get("input"), Condition.Operator.LESS_OR_EQUAL, node.get("upper"))));
            default ->
                operator == null || !node.text("class").equals("COMPARISON")
                        ? ANY
                        : compare(node.get("left"), operator, node.get("right"));
        };
    }

    private Condition compare(Node left, Condition.Operator operator, Node right) {
        Column column = left.type().equals("COLUMN_REF") ? column(outline.name(left)) : null;
        Object value = column == null ? null : value(column.type(), right);
        return column == null || value == null ? ANY : new Condition.Compare(column, operator, value);
    }

    private @Nullable Column column(List<Name> name) {
        boolean ours = name.size() == 1
                ? reference.alone()
                : name.size() == 2 && Outline.fold(name.get(0).text()).equals(qualifier);
        if (!ours) {
            return null;
        }
        String wanted = Outline.fold(name.get(name.size() - 1).text());
        List<Column> found = columns.stream()
                .filter(column -> Outline.fold(column.name()).equals(wanted))
                .toList();
        return found.size() == 1 ? found.get(0) : null;
    }

    /** Only a constant that DuckDB compares with the column exactly, and without casting the column. */
    private static @Nullable Object value(ColumnType type, Node node) {
        String cast = node.get("cast_type").text("id");
        boolean isCast = node.type().equals("OPERATOR_CAST");
        Node constant = isCast ? node.get("child") : node;
        Object value = constant.type().equals("VALUE_CONSTANT")
                ? constant.get("value").fields().get("value")
                : null;
        String literal = constant.get("value").get("type").text("id");
        if (type.kind() == ColumnType.Kind.INTEGER && !isCast && value instanceof Long whole) {
            return literal.equals("INTEGER") || literal.equals("BIGINT") ? BigDecimal.valueOf(whole) : null;
        } else if (!(value instanceof String text) || !literal.equals("VARCHAR")) {
            return null;
        } else if (type.kind() == ColumnType.Kind.STRING) {
            return isCast ? null : text;
        } else if (!TIME.matcher(text).matches() || node.get("cast_type").has("type_info")) {
            return null;
        } else {
            return time(type, isCast ? cast : "TIMESTAMP", text);
        }
    }

    private static @Nullable Object time(ColumnType type, String cast, String text) {
        boolean isDay = text.length() == 10;
        boolean exact =
                cast.equals("TIMESTAMP") || cast.equals("TIMESTAMP WITH TIME ZONE") || (cast.equals("DATE") && isDay);
        try {
            LocalDateTime time = LocalDateTime.parse(isDay ? text + "T00:00" : text.replace(' ', 'T'));
            if (!exact || time.getYear() < 1) {
                return null;
            } else if (type.kind() == ColumnType.Kind.DATE) {
                return isDay ? time.toLocalDate() : null;
            } else if (type.precision() > 6) {
                return null;
            }
            return type.kind() == ColumnType.Kind.TIMESTAMP
                    ? time
                    : type.kind() == ColumnType.Kind.INSTANT ? time.toInstant(ZoneOffset.UTC) : null;
        } catch (DateTimeException notATime) {
            return null;
        }
    }
}
