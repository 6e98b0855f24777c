package dev.firth.parity;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Looks at the latest versions of two sides, to tell which of the differences at their pins are gone. */
final class Recheck {
    private final Map<Long, Long> rowsByIdentity = new HashMap<>();
    private final Set<Long> remaining = new HashSet<>();
    private boolean overflowed;

    /** A difference at the pins. */
    void remember(long identity) {
        overflowed |= rowsByIdentity.size() >= Findings.MOST_RECHECKED;
        if (!overflowed) {
            rowsByIdentity.merge(identity, 1L, Long::sum);
        }
    }

    boolean hasTooMany() {
        return overflowed;
    }

    /** The plan is that of the latest versions. */
    CompareReport.Recheck run(Sides latest, Plan plan, CompareOptions options, Crew crew) {
        new Examination(latest, plan, options, crew, null).locate(new Findings(plan, 0, null, identity -> {
            if (rowsByIdentity.containsKey(identity)) {
                remaining.add(identity);
            }
        }));
        long all = rowsByIdentity.values().stream().mapToLong(Long::longValue).sum();
        long lost = remaining.stream()
                .mapToLong(identity -> rowsByIdentity.getOrDefault(identity, 0L))
                .sum();
        return new CompareReport.Recheck(
                all - lost, lost, latest.left().pin(), latest.right().pin());
    }

    boolean isLate(long identity) {
        return !remaining.contains(identity);
    }
}
