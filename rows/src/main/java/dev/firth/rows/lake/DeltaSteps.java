package dev.firth.rows.lake;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.CommitFiles;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the files from which the changes of some Delta commits are read. It makes no request. */
final class DeltaSteps {
    private final List<CommitFiles> commits;
    /** For each commit, what became of each path that it names. */
    private final List<Map<Location, Move>> moves = new ArrayList<>();

    private final Map<Location, AddFile> live = new HashMap<>();

    /** A file before and after. It is absent where it was not part of the table. */
    record Move(@Nullable AddFile before, @Nullable AddFile after) {
        boolean keepsRows() {
            return (before == null || after == null)
                    ? before == null && after == null
                    : VectorDescriptor.id(before.deletes()) == VectorDescriptor.id(after.deletes());
        }

        AddFile file() {
            return Objects.requireNonNull(after == null ? before : after);
        }
    }

    /** One commit, or several as one. Its rows are in files of the change data feed, or else in those that moved. */
    record Step(CommitFiles last, List<AddFile> feed, List<Move> moves) {
        Stream<AddFile> files() {
            return Stream.concat(feed.stream(), moves.stream().map(Move::file));
        }
    }

    /**
     * @param base those of the named files that were live before the commits; null to take the commits at their word
     * @param byPath whether a removal counts however it spells the vector, as on a tree table
     */
    DeltaSteps(List<CommitFiles> commits, @Nullable Map<Location, AddFile> base, boolean byPath) {
        this.commits = commits;
        Set<Location> met = new HashSet<>();
        if (base != null) {
            live.putAll(base);
        }
        for (CommitFiles commit : commits) {
            Map<Location, Move> own = new LinkedHashMap<>();
            for (AddFile removed : commit.removed()) {
                boolean taken = met.add(removed.location()) && base == null;
                AddFile held = taken ? removed : live.get(removed.location());
                if (held != null
                        && (byPath || VectorDescriptor.id(held.deletes()) == VectorDescriptor.id(removed.deletes()))) {
                    live.remove(removed.location());
                    own.put(removed.location(), new Move(held, null));
                }
            }
            for (AddFile added : commit.added()) {
                met.add(added.location());
                own.merge(added.location(), new Move(live.put(added.location(), added), added), DeltaSteps::joined);
            }
            moves.add(own);
        }
    }

    /** A step for each commit that changes rows. */
    List<Step> each() {
        return stepwise(false);
    }

    /** The ways to the net changes, the one that reads least first. */
    List<List<Step>> net() {
        List<Step> direct = new ArrayList<>();
        add(direct, 0, commits.size());
        List<Step> stepwise = stepwise(true);
        return cost(direct) < cost(stepwise) ? List.of(direct, stepwise) : List.of(stepwise, direct);
    }

    /** Whether VACUUM may have taken it. */
    boolean isPast(AddFile file) {
        return !live.containsKey(file.location());
    }

    private List<Step> stepwise(boolean joining) {
        List<Step> steps = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < commits.size(); i++) {
            CommitFiles commit = commits.get(i);
            if (!commit.changeFiles().isEmpty()
                    || (!commit.changesData() && !moves.get(i).isEmpty())) {
                add(steps, from, i);
                from = i + 1;
                if (!commit.changeFiles().isEmpty()) {
                    steps.add(new Step(commit, commit.changeFiles(), List.of()));
                }
            } else if (!joining) {
                add(steps, from, i + 1);
                from = i + 1;
            }
        }
        add(steps, from, commits.size());
        return steps;
    }

    private void add(List<Step> steps, int from, int to) {
        Map<Location, Move> all = new LinkedHashMap<>();
        for (Map<Location, Move> own : moves.subList(from, to)) {
            own.forEach((path, move) -> all.merge(path, move, DeltaSteps::joined));
        }
        all.values().removeIf(Move::keepsRows);
        if (!all.isEmpty()) {
            steps.add(new Step(commits.get(to - 1), List.of(), List.copyOf(all.values())));
        }
    }

    private static Move joined(Move earlier, Move later) {
        return new Move(earlier.before, later.after);
    }

    private static long cost(List<Step> steps) {
        return steps.stream()
                .flatMap(Step::files)
                .mapToLong(file -> Math.max(1, file.size()))
                .sum();
    }
}
