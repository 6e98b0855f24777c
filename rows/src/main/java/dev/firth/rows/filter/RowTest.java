package dev.firth.rows.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A condition, ready to be asked of rows. SQL's unknown is null. */
public interface RowTest {
    @Nullable
    Boolean test(Batch batch, int row);

    /** Appends the columns that the condition needs and the list lacks. A batch must then have those of the list. */
    static RowTest compile(Condition condition, List<Column> columns) {
        if (condition instanceof Condition.And all) {
            return joined(all.parts(), false, columns);
        } else if (condition instanceof Condition.Or any) {
            return joined(any.parts(), true, columns);
        } else if (condition instanceof Condition.Not not) {
            RowTest part = compile(not.part(), columns);
            return (batch, row) -> {
                Boolean result = part.test(batch, row);
                return result == null ? null : (Boolean) !result;
            };
        } else if (condition instanceof Condition.IsNull isNull) {
            int column = position(isNull.column(), columns);
            return (batch, row) -> batch.get(row, column) == null;
        } else if (condition instanceof Condition.Like like) {
            int[] pattern = like.pattern().codePoints().toArray();
            return onValue(position(like.column(), columns), value -> matches(pattern, value));
        }
        Condition.Compare compare = (Condition.Compare) condition;
        return onValue(position(compare.column(), columns), value -> {
            int order = ValueOrder.compare(value, compare.value());
            return switch (compare.operator()) {
                case EQUAL -> order == 0;
                case NOT_EQUAL -> order != 0;
                case LESS -> order < 0;
                case LESS_OR_EQUAL -> order <= 0;
                case GREATER -> order > 0;
                case GREATER_OR_EQUAL -> order >= 0;
            };
        });
    }

    /** {@code decisive} is the result of a part that settles the whole. */
    private static RowTest joined(List<Condition> parts, boolean decisive, List<Column> columns) {
        List<RowTest> tests = new ArrayList<>();
        parts.forEach(part -> tests.add(compile(part, columns)));
        return (batch, row) -> {
            Boolean whole = !decisive;
            for (RowTest test : tests) {
                Boolean result = test.test(batch, row);
                if (result == null) {
                    whole = null;
                } else if (result == decisive) {
                    return decisive;
                }
            }
            return whole;
        };
    }

    private static RowTest onValue(int column, Predicate<Object> test) {
        return (batch, row) -> {
            Object value = batch.get(row, column);
            return value == null ? null : (Boolean) test.test(value);
        };
    }

    private static int position(Column column, List<Column> columns) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return columns.indexOf(column);
    }

    /** It goes back only to the last {@code %}, so no pattern takes more than the product of the two lengths. */
    private static boolean matches(int[] pattern, Object value) {
        int[] text = (value instanceof byte[] bytes ? new String(bytes, UTF_8) : (String) value)
                .codePoints()
                .toArray();
        int wanted = 0;
        int wildcard = -1;
        int resume = 0;
        for (int at = 0; at < text.length; ) {
            if (wanted < pattern.length && pattern[wanted] == '%') {
                wildcard = wanted++;
                resume = at;
            } else if (wanted < pattern.length && (pattern[wanted] == '_' || pattern[wanted] == text[at])) {
                wanted++;
                at++;
            } else if (wildcard >= 0) {
                wanted = wildcard + 1;
                at = ++resume;
            } else {
                return false;
            }
        }
        while (wanted < pattern.length && pattern[wanted] == '%') {
            wanted++;
        }
        return wanted == pattern.length;
    }
}
