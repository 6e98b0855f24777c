package dev.firth.rows.text;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Work;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a survey's errands on a cluster, a wave at a time. One that finds a fault is run again by the driver, whose
 * error is then that of a single process.
 *
 * @param connection the one whose store holds the files, if any
 */
public record Crew(Cluster cluster, @Nullable String connection, ReadOptions read) {
    private static final int ERRANDS_PER_TASK = 16;
    /** Their results are in the driver's memory together. */
    private static final int LARGEST_WAVE = 8192;

    private record Errands<T>(@Nullable String connection, Map<String, String> text, String flag, boolean rejects)
            implements Work<Map<Integer, Errand<T>>, Map<Integer, T>> {
        @Override
        public Map<Integer, T> run(Map<Integer, Errand<T>> errands, Attempt attempt) {
            ObjectStore store = attempt.tables().store(connection);
            TextOptions options = new TextOptions(text, flag, rejects ? row -> {} : null);
            Map<Integer, T> results = new HashMap<>();
            errands.forEach((index, errand) -> {
                attempt.progress(0);
                try {
                    results.put(index, errand.run(store, options));
                } catch (IOException e) {
                    // The driver meets it again.
                } catch (FirthException e) {
                    if (!e.code().isRefusal()) {
                        throw e;
                    }
                }
            });
            return results;
        }
    }

    /** Each errand is made shortly before its wave. One that stays and would start a wave is a wave by itself. */
    <T> Errand.Results<T> run(ObjectStore store, TextOptions options, int count, IntFunction<Errand<T>> errands) {
        return new Errand.Results<>() {
            private final Deque<Errand<T>> wave = new ArrayDeque<>();
            private final Map<Integer, T> results = new HashMap<>();
            private int taken;

            @Override
            public T next() throws IOException {
                if (wave.isEmpty()) {
                    wave.add(errands.apply(taken));
                    int most =
                            wave.getFirst().travels() ? Math.min(LARGEST_WAVE, ERRANDS_PER_TASK * cluster.tasks()) : 1;
                    while (wave.size() < Math.min(most, count - taken)) {
                        wave.add(errands.apply(taken + wave.size()));
                    }
                    send(taken, wave, results);
                }
                Errand<T> errand = wave.remove();
                T result = results.remove(taken++);
                return result == null ? errand.run(store, options) : result;
            }
        };
    }

    private <T> void send(int first, Deque<Errand<T>> wave, Map<Integer, T> results) {
        List<Map<Integer, Errand<T>>> tasks = new ArrayList<>();
        int count = cluster.tasks();
        int index = first;
        int sent = 0;
        for (Errand<T> errand : wave) {
            if (errand.travels()) {
                if (sent < count) {
                    tasks.add(new HashMap<>());
                }
                tasks.get(sent++ % count).put(index, errand);
            }
            index++;
        }
        cluster.run(
                new Errands<T>(connection, read.text(), read.textFlag(), read.rejects() != null),
                tasks,
                (some, task) -> results.putAll(some));
    }
}
