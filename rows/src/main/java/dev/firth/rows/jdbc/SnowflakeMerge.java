package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies the rows that have a key, from a temporary table whose last column is each row's action. */
record SnowflakeMerge(String table, List<SnowflakeColumn> columns, LoadPlan plan) {
    /** The temporary table's columns go by their positions, so that none is named like the action. */
    List<String> names() {
        return IntStream.rangeClosed(0, columns.size()).mapToObj(i -> "C" + i).toList();
    }

    String create() {
        StringJoiner definition = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            definition.add("C" + i + " " + columns.get(i).declared());
        }
        return "CREATE TEMPORARY TABLE " + table + " (" + definition + ", C" + columns.size() + " VARCHAR)";
    }

    String into(String target) {
        StringJoiner same = new StringJoiner(" AND ");
        for (int position : plan.key()) {
            SnowflakeColumn column = columns.get(position);
            String own = "firth_t." + column.quoted();
            String given = "firth_s.C" + position;
            same.add(
                    column.collated() && column.type().kind() == Kind.STRING
                            ? "EQUAL_NULL(" + SnowflakeSql.uncollated(own) + ", " + SnowflakeSql.uncollated(given) + ")"
                            : "EQUAL_NULL(" + own + ", " + given + ")");
        }
        StringJoiner set = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            set.add(columns.get(i).quoted() + " = firth_s.C" + i);
            names.add(columns.get(i).quoted());
            values.add("firth_s.C" + i);
        }
        return "MERGE INTO " + target + " AS firth_t USING " + table + " AS firth_s ON " + same
                + when("MATCHED", "DELETE", Action.DELETE)
                + when("MATCHED", "UPDATE SET " + set, Action.UPDATE, Action.UPSERT)
                + when("NOT MATCHED", "INSERT (" + names + ") VALUES (" + values + ")", Action.INSERT, Action.UPSERT);
    }

    private String when(String match, String then, Action... actions) {
        String wanted = Stream.of(actions)
                .filter(plan.actions()::contains)
                .map(action -> "'" + action.name() + "'")
                .collect(Collectors.joining(", "));
        return wanted.isEmpty()
                ? ""
                : " WHEN " + match + " AND firth_s.C" + columns.size() + " IN (" + wanted + ") THEN " + then;
    }
}
