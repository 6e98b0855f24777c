package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Lists the runs that one principal sees. Grants are looked at for each job and pair of sides, not for each run. */
record RunListing(JobEntries entries, Principal principal, RunFilter filter) {
    private static final int AT_ONCE = 1000;

    Page<Run> page(long before, int limit) throws SQLException {
        RunRows rows = new RunRows(entries.jdbc());
        List<RunRows.Group> groups = principal.administrator() ? List.of() : rows.groups(filter);
        Viewer viewer = Viewer.of(
                entries, principal, groups.stream().map(RunRows.Group::sides).toList());
        Predicate<RunRows.Key> shown = key -> shows(viewer, key.job(), key.sides());
        if (principal.administrator()) {
            return page(ids(filter, shown, before, limit + 1), limit, viewer, rows.count(filter));
        }
        Set<String> jobs = new HashSet<>();
        long total = 0;
        for (RunRows.Group group : groups) {
            if (shows(viewer, group.job(), group.sides())) {
                jobs.add(group.job());
                total += group.runs();
            }
        }
        RunFilter narrow = jobs.size() > AT_ONCE ? filter : filter.withJobIds(jobs);
        return page(ids(narrow, shown, before, limit + 1), limit, viewer, total);
    }

    private Page<Run> page(List<Long> ids, int limit, Viewer viewer, long total) throws SQLException {
        List<Run> runs = new RunRows(entries.jdbc())
                .withIds(ids.subList(0, Math.min(limit, ids.size()))).stream()
                        .map(viewer::show)
                        .filter(Objects::nonNull)
                        .toList();
        return new Page<>(runs, ids.size() > limit, total);
    }

    /** At least so many, if there are. */
    private List<Long> ids(RunFilter among, Predicate<RunRows.Key> shown, long before, int wanted) throws SQLException {
        RunRows rows = new RunRows(entries.jdbc());
        List<Long> ids = new ArrayList<>();
        long below = before;
        for (int step = wanted; ids.size() < wanted; step = AT_ONCE) {
            List<RunRows.Key> keys = rows.keys(among, below, step);
            keys.stream().filter(shown).forEach(key -> ids.add(key.id()));
            if (keys.size() < step) {
                break;
            }
            below = keys.get(step - 1).id();
        }
        return ids;
    }

    /** A filter by table must not tell which job reads a table that is not granted. */
    private boolean shows(Viewer viewer, String job, Sides sides) {
        List<String> tables = filter.tables();
        return viewer.sees(job, sides)
                && (tables.isEmpty()
                        || (tables.contains(sides.left()) && viewer.reads(sides.left()))
                        || (tables.contains(sides.right()) && viewer.reads(sides.right())));
    }
}
