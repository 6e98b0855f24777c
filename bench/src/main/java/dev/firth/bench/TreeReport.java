package dev.firth.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The figures of the tree beside Iceberg v3, and the Markdown that sums them up. */
final class TreeReport extends Results<TreeReport.Entry, TreeReport.Sample> {
    static final String APPEND = "Append 10 files";
    static final String DELETE = "Delete 100 scattered files";

    /** The bars are set for these sizes. */
    private static final int SMALL = 1000;

    private static final int LARGE = 1_000_000;

    enum Side {
        TREE("Tree"),
        V3("v3"),
        V3_FAST("v3, fast append");

        private final String title;

        Side(String title) {
            this.title = title;
        }
    }

    /** A kind of commit, or a filter, on one table. */
    record Entry(String step, boolean selective, int files, Side side) {
        static Entry of(OrderFile.Query query, int files, Side side) {
            return new Entry(query.title(), query.selective(), files, side);
        }

        Entry on(Side other) {
            return new Entry(step, selective, files, other);
        }

        @Override
        public String toString() {
            return step + ", " + files + " files, " + side.title;
        }
    }

    /** {@code count} is of the manifests that a commit wrote, or of the files that a plan chose. */
    record Sample(double seconds, long bytes, int count) {}

    @Override
    String tables() {
        StringBuilder commits = new StringBuilder("""
                | Commit | Files | Table | Median (ms) | Slowest (ms) | Mean bytes | Manifests | At most |
                |---|--:|---|--:|--:|--:|--:|--:|
                """);
        StringBuilder plans = new StringBuilder("""
                | Filter | Files | Chosen | v3 (ms) | Tree (ms) | Ratio |
                |---|--:|--:|--:|--:|--:|
                """);
        StringBuilder bars = new StringBuilder(commitBars());
        for (Entry entry : measured()) {
            if (entry.step.equals(APPEND) || entry.step.equals(DELETE)) {
                commits.append(String.format(
                        Locale.ROOT,
                        "| %s | %,d | %s | %,.1f | %,.1f | %,.0f | %.0f | %.0f |\n",
                        entry.step,
                        entry.files,
                        entry.side.title,
                        millis(entry),
                        1000 * Figures.percentile(all(entry, Sample::seconds), 100),
                        bytes(entry),
                        Figures.median(all(entry, Sample::count)),
                        Figures.percentile(all(entry, Sample::count), 100)));
            } else if (entry.side == Side.TREE) {
                double ratio = millis(entry.on(Side.V3)) / millis(entry);
                plans.append(String.format(
                        Locale.ROOT,
                        "| %s | %,d | %,d | %,.1f | %,.1f | %.1fx |\n",
                        entry.step,
                        entry.files,
                        samples(entry).get(0).count,
                        millis(entry.on(Side.V3)),
                        millis(entry),
                        ratio));
                if (entry.selective && entry.files == LARGE) {
                    bars.append(Figures.bar("Planning, v3 to tree: " + entry.step, ratio, "x", true, 5));
                }
            }
        }
        return commits + "\n" + plans + "\n" + bars;
    }

    private String commitBars() {
        Entry fewAppend = new Entry(APPEND, false, SMALL, Side.TREE);
        Entry manyAppend = new Entry(APPEND, false, LARGE, Side.TREE);
        Entry fewDelete = new Entry(DELETE, false, SMALL, Side.TREE);
        Entry manyDelete = new Entry(DELETE, false, LARGE, Side.TREE);
        return "| Bar, at 1,000,000 files | Measured | Target | |\n|---|--:|---|---|\n"
                + Figures.bar("Manifests of an append", Figures.median(all(manyAppend, Sample::count)), "", false, 1)
                + Figures.bar(
                        "Time of an append, to 1,000 files", millis(manyAppend) / millis(fewAppend), "x", false, 2)
                + Figures.bar("Bytes of an append, to 1,000 files", bytes(manyAppend) / bytes(fewAppend), "x", false, 2)
                + Figures.bar("Bytes of a delete, to 1,000 files", bytes(manyDelete) / bytes(fewDelete), "x", false, 2)
                + Figures.bar(
                        "Bytes of a delete, v3 to tree",
                        bytes(manyDelete.on(Side.V3)) / bytes(manyDelete),
                        "x",
                        true,
                        100);
    }

    private double millis(Entry entry) {
        return 1000 * Figures.median(all(entry, Sample::seconds));
    }

    /** The mean, so that a flush counts. */
    private double bytes(Entry entry) {
        return Arrays.stream(all(entry, Sample::bytes)).average().orElse(Double.NaN);
    }

    private double[] all(Entry entry, ToDoubleFunction<Sample> figure) {
        return samples(entry).stream().mapToDouble(figure).toArray();
    }
}
