package dev.firth.parity;

import dev.firth.rows.address.Tables;
import java.util.List;

/** What can be told of a comparison without comparing a row. */
public final class Preview {
    private Preview() {}

    /**
     * The columns that would end it as {@code fail_schema}.
     *
     * @throws FirthException if an option does not fit the columns
     */
    public static List<CompareReport.SchemaDifference> differences(
            Tables tables, Side left, Side right, CompareOptions options) {
        try (Sides sides = Sides.open(tables, left, right)) {
            return sides.left().columns().isEmpty() && sides.right().columns().isEmpty()
                    ? List.of()
                    : Planner.plan(new Partners(sides.left(), sides.right(), options.renames), options)
                            .differences();
        }
    }
}
