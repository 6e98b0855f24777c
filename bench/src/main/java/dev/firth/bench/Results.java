package dev.firth.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What every report keeps: the samples of each entry, or why it has none.
 *
 * @param <E> what was timed, which prints as its title
 * @param <S> one run's figures
 */
abstract class Results<E, S> {
    /** Times something, and adds its samples. */
    interface Trial {
        void run() throws IOException, InterruptedException;
    }

    private final Map<E, List<S>> samples = new LinkedHashMap<>();
    private final Map<E, String> failures = new LinkedHashMap<>();

    /** The figures and the bars. */
    abstract String tables();

    /** Does nothing for an entry that has failed before. */
    final void attempt(E entry, Trial trial) throws InterruptedException {
        try {
            if (!failed(entry)) {
                trial.run();
            }
        } catch (IOException e) {
            System.err.println(entry + " failed: " + e);
            fail(entry, e.toString());
        }
    }

    final void add(E entry, S sample) {
        samples.computeIfAbsent(entry, unused -> new ArrayList<>()).add(sample);
    }

    /** Discards the entry's other runs too: what sometimes fails has no time. */
    final void fail(E entry, String reason) {
        samples.put(entry, List.of());
        failures.put(entry, reason);
    }

    final boolean failed(E entry) {
        return failures.containsKey(entry);
    }

    final boolean hasFailures() {
        return !failures.isEmpty();
    }

    final Set<E> attempted() {
        return samples.keySet();
    }

    final List<E> measured() {
        return attempted().stream().filter(entry -> !failed(entry)).toList();
    }

    final List<S> samples(E entry) {
        return samples.getOrDefault(entry, List.of());
    }

    final String markdown() {
        StringBuilder text = new StringBuilder(tables());
        failures.forEach((entry, reason) -> text.append("\nFailed: " + entry + ": " + reason + "\n"));
        return text + "\nMachine: " + Figures.machine() + "\n";
    }
}
