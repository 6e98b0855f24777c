package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.store.Jdbc;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Which runs a list has. Each call narrows it to the runs with one of the values, and so to none if there are none. */
public final class RunFilter {
    private final List<String> conditions = new ArrayList<>(List.of("1 = 1"));
    private final List<Object> values = new ArrayList<>();
    private final List<String> tables = new ArrayList<>();

    public RunFilter jobs(Collection<String> names) {
        List<String> possible =
                names.stream().filter(name -> name.indexOf(0) < 0).toList();
        return among(
                "r.job IN (SELECT id FROM firth_entries WHERE parent = '' AND scope IN ('mapping', 'pipeline') AND name IN %s)",
                possible, 1);
    }

    public RunFilter kinds(Collection<JobKind> kinds) {
        return among("r.kind IN %s", kinds, 1);
    }

    public RunFilter statuses(Collection<DisplayStatus> statuses) {
        return statuses.containsAll(List.of(DisplayStatus.values())) ? this : among("r.status IN %s", statuses, 1);
    }

    public RunFilter triggers(Collection<Trigger> triggers) {
        return among("r.cause IN %s", triggers, 1);
    }

    /** The runs of mappings that had one of these tables as a side. */
    public RunFilter tables(Collection<String> ids) {
        List<String> possible =
                ids.stream().filter(id -> !id.isEmpty() && id.indexOf(0) < 0).toList();
        tables.addAll(possible);
        return among("(r.left_id IN %1$s OR r.right_id IN %1$s)", possible, 2);
    }

    /** Queued at this time or later. */
    public RunFilter since(Instant time) {
        return add("r.queued_at >= ?", time);
    }

    /** Queued before this time. */
    public RunFilter until(Instant time) {
        return add("r.queued_at < ?", time);
    }

    /** A narrower copy. */
    RunFilter withJobIds(Collection<String> ids) {
        RunFilter copy = new RunFilter();
        copy.conditions.add(sql());
        copy.values.addAll(values);
        return copy.among("r.job IN %s", ids, 1);
    }

    /** A condition on the runs as {@code r}. */
    String sql() {
        return String.join(" AND ", conditions);
    }

    List<Object> values() {
        return values;
    }

    List<String> tables() {
        return tables;
    }

    private RunFilter add(String condition, Instant time) {
        conditions.add(condition);
        values.add(time.toEpochMilli());
        return this;
    }

    private RunFilter among(String condition, Collection<?> choices, int uses) {
        conditions.add(choices.isEmpty() ? "1 = 0" : condition.formatted(Jdbc.marks(choices)));
        Collections.nCopies(uses, choices).forEach(same -> same.forEach(choice -> values.add(choice.toString())));
        return this;
    }
}
