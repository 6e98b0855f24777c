package dev.firth.parity;

import dev.firth.parity.Crew.Both;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work on the rows of two pinned sources: their proofs, and if those differ, the search for where. */
final class Examination {
    /** What each side's sorter may hold in memory. */
    static final long SORTED_BYTES = Math.min(96L << 20, Runtime.getRuntime().maxMemory() / 8);
    /** Up to this many rows, duplicate and NULL keys are counted without being asked for. */
    private static final long ROWS_OF_A_CENSUS = 1_000_000;

    private final Sides sides;
    private final Plan plan;
    private final CompareOptions options;
    private final Crew crew;
    private final Both<Pushdown> pushdowns;
    private final boolean portable;
    private final Prover left;
    private final Prover right;
    private final Both<Proof> proofs;
    private final boolean readEverything;

    /** Computes both proofs. {@code known} gives those of each side's parts for a hash, or null if none are kept. */
    Examination(Sides sides, Plan plan, CompareOptions options, Crew crew, @Nullable State known) {
        this.sides = sides;
        this.plan = plan;
        this.options = options;
        this.crew = crew;
        this.pushdowns = new Both<>(pushdown(sides.left(), plan.left()), pushdown(sides.right(), plan.right()));
        this.portable = options.portableHash
                || pushdowns.left() instanceof Pushdown.Taken
                || pushdowns.right() instanceof Pushdown.Taken;
        State parts = known == null ? null : known.hashedWith(hashVersion());
        Both<Map<String, Proof>> earlier = parts == null
                ? null
                : new Both<>(parts.left().parts(), parts.right().parts());
        Both<Prover> provers = crew.both(
                () -> prover(pushdowns.left(), sides.left(), plan.left(), earlier == null ? null : earlier.left()),
                () -> prover(pushdowns.right(), sides.right(), plan.right(), earlier == null ? null : earlier.right()));
        this.left = provers.left();
        this.right = provers.right();
        this.proofs = crew.both(left::prove, right::prove);
        this.readEverything = Stream.of(left, right)
                .allMatch(prover -> !(prover instanceof LocalProver local) || local.readEverything());
    }

    Both<Proof> proofs() {
        return proofs;
    }

    Both<Pushdown> pushdowns() {
        return pushdowns;
    }

    String hash() {
        return portable ? "md5" : "xxh3";
    }

    /** Equal only where stored sums can be added to new ones. */
    String hashVersion() {
        return hash() + "/" + Encoder.VERSION + (portable ? "" : "/" + FastHasher.VERSION);
    }

    Both<Map<String, Proof>> proofsByPart() {
        return new Both<>(proofsByPart(left), proofsByPart(right));
    }

    /** Reports every difference. It reads nothing if the proofs agree. */
    void locate(Findings findings) {
        if (proofs.left().equals(proofs.right())) {
            return;
        } else if (left instanceof LocalProver one && right instanceof LocalProver other) {
            LocalProver.dropCommonParts(one, other);
        }
        Both<Buckets> buckets = crew.both(left::buckets, right::buckets);
        BitSet differing = buckets.left().differingFrom(buckets.right());
        if (plan.left().key().isEmpty() && !plan.tolerances().isEmpty()) {
            // Every column has a tolerance, so a row's match may be in any bucket.
            differing.set(0, Buckets.COUNT);
        }
        boolean sampled = Math.min(proofs.left().rows(), proofs.right().rows()) == 0 && findings.wantsOnlyTheFirst();
        if (sampled) {
            keepFirst(differing, proofs.left().rows() == 0 ? buckets.right() : buckets.left());
        }
        diff(differing, buckets, findings);
        if (sampled) {
            findings.allUnmatched(proofs.left().rows(), proofs.right().rows());
        }
        long surplus = proofs.left().rows() - proofs.right().rows();
        if (findings.isEmpty() || findings.surplus() != surplus) {
            throw sides.queried()
                    ? ParityErrors.unsteadyQuery()
                    : ParityErrors.unsteady(!sides.left().pin().equals(Pin.NONE)
                            && !sides.right().pin().equals(Pin.NONE));
        }
    }

    /** Null where there is no key, or nothing is known of it. */
    CompareReport.@Nullable Keys keys(Findings findings) {
        boolean equal = proofs.left().equals(proofs.right());
        boolean complete = options.allKeys
                || (readEverything
                        && Math.max(proofs.left().rows(), proofs.right().rows()) <= ROWS_OF_A_CENSUS);
        if (!plan.keyed() || (equal && !complete)) {
            return null;
        }
        Both<KeyCensus> census = findings.keys();
        if (equal) {
            KeyCensus both = (left instanceof LocalProver ? left : right).census();
            census = new Both<>(both, both);
        } else if (complete) {
            census = crew.both(left::census, right::census);
        }
        return new CompareReport.Keys(
                complete,
                census.left().repeats(),
                census.right().repeats(),
                census.left().nulls(),
                census.right().nulls());
    }

    /** What there is to say of how a side was read on a cluster. */
    List<String> warnings(boolean onTheLeft) {
        if (sides.tables().cluster() == null || !((onTheLeft ? left : right) instanceof LocalProver local)) {
            return List.of();
        }
        ClusterReading reading = local.onCluster();
        if (reading != null) {
            return reading.warnings();
        }
        return local.summed().isEmpty()
                ? List.of()
                : List.of("The driver alone read this side, because executors cannot open it at the same pin");
    }

    private void diff(BitSet differing, Both<Buckets> buckets, Findings findings) {
        if (left instanceof LocalProver one && right instanceof LocalProver other) {
            ClusterReading first = one.onCluster();
            ClusterReading second = other.onCluster();
            if (first != null && second != null) {
                List<ClusterDiff.Input> inputs = List.of(
                        first.input(one.summed(), plan.unrounded(plan.left())),
                        second.input(other.summed(), plan.unrounded(plan.right())));
                long rows = buckets.left().rowsIn(differing) + buckets.right().rowsIn(differing);
                new ClusterDiff(first.cluster(), inputs, differing, rows, options.pageBytes).locate(plan, findings);
                return;
            }
        }
        try (Sorter one = new Sorter(SORTED_BYTES);
                Sorter other = new Sorter(SORTED_BYTES)) {
            Both<Sorter.Cursor> rows =
                    crew.both(() -> collect(true, differing, one), () -> collect(false, differing, other));
            new Differ(plan, findings).merge(rows.left(), rows.right());
        }
    }

    /** Against an empty side every row is a difference, and there is no need to sort them all to show a few. */
    private static void keepFirst(BitSet chosen, Buckets buckets) {
        long rows = 0;
        int bucket = 0;
        for (; bucket < Buckets.COUNT && rows < Findings.MOST_SHOWN; bucket++) {
            rows += buckets.get(bucket).rows();
        }
        chosen.clear(bucket, Buckets.COUNT);
    }

    private Pushdown pushdown(Source source, Projection projection) {
        return !options.pushdown && source instanceof Source.Filtering
                ? new Pushdown.Declined("that was asked for")
                : Pushdown.of(source, projection);
    }

    private Prover prover(Pushdown pushdown, Source source, Projection projection, @Nullable Map<String, Proof> known) {
        if (pushdown instanceof Pushdown.Taken taken) {
            return taken.prover();
        }
        Reading spread = ClusterReading.of(sides.tables(), source, projection, portable, crew, options.pageBytes);
        return new LocalProver(
                spread == null ? new LocalReading(source, projection, portable, crew) : spread, projection, known);
    }

    private static Map<String, Proof> proofsByPart(Prover prover) {
        return prover instanceof LocalProver local ? local.proofsByPart() : Map.of();
    }

    private Sorter.Cursor collect(boolean onTheLeft, BitSet buckets, Sorter sorter) {
        Prover prover = onTheLeft ? left : right;
        Projection proven = onTheLeft ? plan.left() : plan.right();
        Projection encoded = plan.unrounded(proven);
        Consumer<byte[]> rows = row -> sorter.add(KeyedRow.of(row, encoded).bytes());
        if (prover instanceof LocalProver local) {
            local.forEachRow(buckets, encoded, rows);
        } else if (!encoded.equals(proven) && pushdown(sides.get(onTheLeft), encoded) instanceof Pushdown.Taken exact) {
            exact.prover().forEachRow(buckets, rows);
        } else {
            prover.forEachRow(buckets, rows);
        }
        return sorter.sorted();
    }
}
