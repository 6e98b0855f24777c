package dev.firth.bench;

import dev.firth.bench.Lake.Commit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Measures {@code firth serve --lake}. Each case has a new server, and the lake as it was generated. */
final class ServeBench {
    private static final int DEFAULT_INTERVAL = 30;
    private static final List<Integer> SHORT_INTERVALS = List.of(1, 5);
    private static final long COMMIT_GAP_NANOS = 50_000_000;
    private static final int GIVE_UP_SECONDS = 120;
    private static final int WARM_UP_TURNS = 3;
    private static final int TURNS = 3;
    private static final int IDLE_INTERVALS = 3;

    private final Path repository;
    private final Path launcher;
    private final ServeOptions options;
    private final Path scratch;
    private final ServeReport report = new ServeReport();
    private final Random random = new Random(1);

    ServeBench(Path repository, ServeOptions options) {
        this.repository = repository;
        this.launcher = repository.resolve("firth");
        this.options = options;
        this.scratch = options.work().resolve("firth-bench-output");
    }

    ServeReport measure() throws InterruptedException {
        // The JDK closes the idle connections beyond this number.
        System.setProperty("http.maxConnections", Integer.toString(options.connections()));
        for (ServeCase timed : options.cases()) {
            System.err.println("Measuring " + timed);
            report.attempt(
                    timed,
                    switch (timed) {
                        case VISIBLE -> this::visible;
                        case PUBLISHED -> this::published;
                        case LOAD -> this::load;
                        case IDLE -> this::idle;
                    });
        }
        return report;
    }

    private void visible() throws IOException, InterruptedException {
        Lake lake = lake(options.tables());
        double[] seconds = new double[options.commits()];
        try (ServerProcess firth = serve(lake, DEFAULT_INTERVAL, "")) {
            for (int i = 0; i < seconds.length; i++) {
                Commit commit = lake.commit(random);
                long loaded = Lake.deltaVersion(
                        RestClient.parse(firth.client().load(commit.table())).path("metadata"));
                seconds[i] = commit.secondsSince();
                // Firth promises every commit made before the request, so a stale reply is not asked for again.
                if (loaded != commit.version()) {
                    throw new IOException("A load gave version " + loaded + " after " + commit);
                }
            }
        }
        report.visible(lake.size(), DEFAULT_INTERVAL, seconds);
    }

    private void published() throws IOException, InterruptedException {
        Lake lake = lake(options.tables());
        for (int interval : SHORT_INTERVALS) {
            ServerProcess firth = serve(lake, interval, "");
            try (firth) {
                report.published(lake.size(), interval, commitAndWatch(lake));
            }
        }
    }

    /** Commits come at their own pace, so that they meet every phase of the server's polling. */
    private double[] commitAndWatch(Lake lake) throws IOException, InterruptedException {
        DoubleStream.Builder seconds = DoubleStream.builder();
        List<Commit> waiting = new ArrayList<>();
        long start = System.nanoTime();
        int made = 0;
        while (made < options.commits() || !waiting.isEmpty()) {
            if (made < options.commits() && System.nanoTime() - start >= made * COMMIT_GAP_NANOS) {
                waiting.add(lake.commit(random));
                made++;
            }
            for (Iterator<Commit> commits = waiting.iterator(); commits.hasNext(); ) {
                Commit commit = commits.next();
                if (lake.publishedVersion(commit.table()) >= commit.version()) {
                    seconds.add(commit.secondsSince());
                    commits.remove();
                } else if (commit.secondsSince() > GIVE_UP_SECONDS) {
                    throw new IOException(commit + " was not published in " + GIVE_UP_SECONDS + " s");
                }
            }
            Thread.sleep(5);
        }
        return seconds.build().toArray();
    }

    private void load() throws IOException, InterruptedException {
        String classPath = Contestants.build(repository.resolve("bench/reference"), scratch.resolve("reference-build"));
        Lake lake = lake(options.tables());
        try (ServerProcess firth = serve(lake, DEFAULT_INTERVAL, "");
                ServerProcess reference = ServerProcess.reference(classPath, firth, scratch.resolve("reference"))) {
            List<String> locations = register(lake, firth.client(), reference.client());
            Loads ours = new Loads(firth.client(), locations);
            Loads theirs = new Loads(reference.client(), locations);
            List<Loads.Turn> ourTurns = new ArrayList<>();
            List<Loads.Turn> theirTurns = new ArrayList<>();
            for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
                Loads.Turn our = ours.run(options.connections(), options.turnSeconds());
                Loads.Turn their = theirs.run(options.connections(), options.turnSeconds());
                System.err.printf(
                        Locale.ROOT,
                        "%s: Firth %.0f/s, reference %.0f/s%n",
                        turn < 0 ? "Warm-up" : "Timed",
                        our.perSecond(),
                        their.perSecond());
                if (turn >= 0) {
                    ourTurns.add(our);
                    theirTurns.add(their);
                }
            }
            System.err.println("JVM options of both: " + String.join(" ", reference.jvmFlags()));
            report.loads(lake.size(), options.connections(), ourTurns, theirTurns);
        }
    }

    /** Gives the reference server the metadata files that Firth serves, and returns their locations. */
    private static List<String> register(Lake lake, RestClient firth, RestClient reference) throws IOException {
        for (String namespace : IntStream.range(0, lake.size())
                .mapToObj(Lake::namespace)
                .distinct()
                .toList()) {
            reference.createNamespace(namespace);
        }
        List<String> locations = new ArrayList<>();
        for (int table = 0; table < lake.size(); table++) {
            locations.add(RestClient.parse(firth.load(table))
                    .path("metadata-location")
                    .asText());
            reference.register(table, locations.get(table));
        }
        return locations;
    }

    private void idle() throws IOException, InterruptedException {
        Lake lake = lake(options.idleTables());
        long intervalMillis = options.idleSeconds() * 1000L;
        try (ServerProcess firth = serve(lake, options.idleSeconds(), "-Xmx512m -XX:+ExitOnOutOfMemoryError")) {
            // The compiler is still busy with the first syncs' code.
            Thread.sleep(intervalMillis);
            double before = firth.cpuSeconds();
            long start = System.nanoTime();
            Thread.sleep(IDLE_INTERVALS * intervalMillis);
            double seconds = (System.nanoTime() - start) / 1e9;
            double share = (firth.cpuSeconds() - before) / seconds;
            double resident = firth.residentMegabytes();
            // A server that skipped its polls would look cheap. The half interval allows for their jitter.
            int polled = firth.checkedSince(Instant.now().minusMillis(intervalMillis * 3 / 2));
            if (polled != lake.size()) {
                throw new IOException("Only " + polled + " of " + lake.size() + " tables were polled in time");
            }
            report.idle(lake.size(), options.idleSeconds(), seconds, share, firth.liveMegabytes(), resident);
        }
    }

    private Lake lake(int tables) throws IOException, InterruptedException {
        return Lake.in(
                options.work(),
                tables,
                root -> Run.of(
                        List.of(launcher.toString(), "sync", "--lake", root.toString()),
                        Map.of(),
                        scratch.resolve("lake")));
    }

    private ServerProcess serve(Lake lake, int interval, String jvmFlags) throws IOException, InterruptedException {
        return ServerProcess.firth(launcher, lake, interval, jvmFlags, scratch.resolve("serve"));
    }
}
