package dev.firth.copy.pipeline;

import dev.firth.rows.address.Tables;
import dev.firth.rows.jdbc.Scripts;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL on a database, in one session.
 *
 * @param address that of the connection
 * @param firstOnly whether rows after each result's first are of no interest
 * @param output from the results that have columns, and the number of rows that were written
 */
public record ScriptWork(
        String address,
        List<Scripts.Script> scripts,
        boolean firstOnly,
        BiFunction<List<Found>, Long, Map<String, @Nullable Object>> output)
        implements Work {
    @Override
    public Done run(Scope scope) {
        List<Scripts.Result> results;
        try (Tables tables = scope.tables()) {
            results = Scripts.run(
                    Objects.requireNonNull(tables.connection(address)), scripts, firstOnly ? 1 : Found.MOST_ROWS);
        }
        try {
            if (!firstOnly && results.stream().anyMatch(Scripts.Result::truncated)) {
                throw Found.tooMany();
            }
            List<Found> found = results.stream()
                    .filter(result -> !result.columns().isEmpty())
                    .map(result -> new Found(result.columns(), result.rows()))
                    .toList();
            return Done.with(output.apply(
                    found, results.stream().mapToLong(Scripts.Result::affected).sum()));
        } catch (FirthException e) {
            return new Done(Map.of(), Done.Rows.NONE, List.of(), Failure.of(e), true);
        }
    }

    @Override
    public List<String> plan(Scope scope) {
        List<String> plan = new ArrayList<>(List.of("Run on " + address + ":"));
        // Masked before it is cut into lines, since a secret may have several.
        scripts.forEach(script -> scope.run.masks.hide(script.text()).lines().forEach(line -> plan.add("  " + line)));
        return plan;
    }

    @Override
    public boolean isHeavy() {
        return true;
    }
}
