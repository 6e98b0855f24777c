package dev.firth.rows.delta;

import dev.firth.formats.delta.TableHead;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Start;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives a load's values the form in which the table holds them, before they are compared or written. */
final class Intake {
    private final Map<Integer, ValueRules> padded = new TreeMap<>();

    /** The load knows a widened column by its new type alone, and not by what the table still asks of its fields. */
    private final Map<Integer, ValueRules> widened = new TreeMap<>();

    Intake(Table table, LoadPlan plan, @Nullable TableHead head) {
        for (int i = 0; i < plan.columns().size(); i++) {
            Table.Field field =
                    Objects.requireNonNull(table.field(plan.columns().get(i).name()));
            if (field.rules().pads()) {
                padded.put(i, field.rules());
            }
            if (head != null
                    && plan.start() != Start.RECREATE
                    && head.definition().columns().stream()
                            .anyMatch(before -> before.name().equals(field.name()) && !before.equals(field.node()))) {
                widened.put(i, field.rules());
            }
        }
    }

    Batch take(Batch batch, Action action) {
        if (action != Action.DELETE) {
            widened.forEach((column, rules) -> check(batch, column, rules));
        }
        if (padded.isEmpty()) {
            return batch;
        }
        List<Vector> vectors = new ArrayList<>(batch.vectors());
        padded.forEach((column, rules) -> {
            @Nullable Object[] values = new Object[batch.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = batch.shows(row) ? rules.pad(batch.get(row, column)) : null;
            }
            vectors.set(column, new Vector.Plain(values));
        });
        return batch.with(vectors);
    }

    private static void check(Batch batch, int column, ValueRules rules) {
        for (int row = 0; row < batch.size(); row++) {
            String objection =
                    batch.shows(row) ? rules.objection(new Vector.Constant(batch.get(row, column)), 0) : null;
            if (objection != null) {
                throw DeltaSinkErrors.badRow(
                        "has a value that " + objection,
                        Values.show(
                                List.of(new Column(rules.name(), rules.type())),
                                Collections.singletonList(batch.get(row, column))));
            }
        }
    }
}
