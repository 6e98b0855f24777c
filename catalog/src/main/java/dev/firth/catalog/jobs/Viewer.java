package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.jobs.JobEntries.Power;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one principal may see of some jobs or runs. It sees one that it is granted, or all of whose tables it may read.
 * A grant shows results with their rows, but no name of a table that it may not read, nor any text that could hold one.
 */
final class Viewer {
    private static final List<String> SIDES = List.of("left", "right");

    private final Principal principal;
    private final Map<String, Power> powers;
    private final Set<String> readable;

    private Viewer(Principal principal, Map<String, Power> powers, Set<String> readable) {
        this.principal = principal;
        this.powers = powers;
        this.readable = readable;
    }

    /** For questions about these sides only. */
    static Viewer of(JobEntries entries, Principal principal, Collection<Sides> sides) throws SQLException {
        if (principal.administrator()) {
            return new Viewer(principal, Map.of(), Set.of());
        }
        Set<String> ids = new HashSet<>();
        for (Sides both : sides) {
            ids.add(both.left());
            ids.add(both.right());
        }
        return new Viewer(principal, entries.powers(principal), entries.readable(principal, ids));
    }

    /** For questions about any sides, given all that it may read. */
    static Viewer reading(JobEntries entries, Principal principal, Set<String> readable) throws SQLException {
        return new Viewer(principal, principal.administrator() ? Map.of() : entries.powers(principal), readable);
    }

    boolean reads(String id) {
        return principal.administrator() || readable.contains(id);
    }

    boolean reads(Sides sides) {
        return reads(sides.left()) && reads(sides.right());
    }

    boolean sees(String job, Sides sides) {
        return powers.containsKey(job) || reads(sides);
    }

    boolean may(Power needed, String job) {
        Power held = powers.get(job);
        return principal.administrator() || (held != null && held.compareTo(needed) >= 0);
    }

    void require(Power needed, Job job) {
        if (!may(needed, job.id())) {
            String privilege = needed == Power.EDIT ? "OWNERSHIP" : "OPERATE";
            Name user = Name.of(principal.name());
            throw new FirthException(
                    ErrorCode.NOT_GRANTED,
                    "The user " + user + " lacks " + privilege + " on " + job,
                    "Ask for: GRANT " + privilege + " ON " + job + " TO USER " + user);
        }
    }

    /** Null if it is not to be seen. */
    @Nullable
    Run show(RunRows.Row row) {
        if (!sees(row.key().job(), row.key().sides())) {
            return null;
        }
        return reads(row.key().sides()) ? row.run() : row.run().withoutSummary();
    }

    Map<String, @Nullable Object> definition(Job job, Sides sides) {
        Map<String, @Nullable Object> shown = job.spec().shown();
        if (principal.administrator()) {
            return shown;
        }
        shown.computeIfPresent("webhook", (key, reference) -> JobSpec.MASK);
        if (!reads(sides)) {
            List.of("options", "definition", "parameters").forEach(key -> shown.replace(key, null));
            shown.replace("left", reads(sides.left()) ? shown.get("left") : null);
            shown.replace("right", reads(sides.right()) ? shown.get("right") : null);
        }
        if (!principal.id().equals(job.saved().owner())) {
            shown.put(
                    "on_commit",
                    job.spec().onCommit().stream()
                            .filter(table -> table.equals(shown.get("left")) || table.equals(shown.get("right")))
                            .toList());
        }
        return shown;
    }

    @Nullable
    Map<?, ?> error(@Nullable JsonFields error, Sides sides) {
        return error == null ? null : reads(sides) ? error.copy() : codeOnly(error);
    }

    @Nullable
    Map<?, ?> result(@Nullable JsonFields result, Sides sides) {
        if (result == null || reads(sides)) {
            return result == null ? null : result.copy();
        }
        Map<String, @Nullable Object> shown = withoutTexts(result);
        for (String side : SIDES) {
            if (shown.get(side) instanceof Map<?, ?> fields
                    && !reads(side.equals("left") ? sides.left() : sides.right())) {
                Map<String, @Nullable Object> nameless = new JsonFields(fields).copy();
                nameless.replace("address", null);
                nameless.replace("fallback", null);
                shown.put(side, nameless);
            }
        }
        if (shown.get("steps") instanceof List<?> steps) {
            shown.put(
                    "steps",
                    steps.stream()
                            .map(step -> withoutTexts(new JsonFields((Map<?, ?>) step)))
                            .toList());
        }
        return shown;
    }

    private static Map<String, @Nullable Object> withoutTexts(JsonFields report) {
        Map<String, @Nullable Object> shown = report.copy();
        shown.replace("warnings", List.of());
        shown.replace("plan", null);
        if (shown.get("error") instanceof Map<?, ?> error) {
            shown.put("error", codeOnly(new JsonFields(error)));
        }
        return shown;
    }

    private static Map<String, ?> codeOnly(JsonFields error) {
        return Json.object(
                "code", error.optionalText("code"),
                "message", "The message is hidden, as it may name what you are not granted",
                "hint", "Ask an administrator, or someone who may read all that the job reads");
    }
}
