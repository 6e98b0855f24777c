package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * One part of what a release wrote, as a folder of its zip. Stored formats hold absolute locations, so the tables are in
 * a bucket, which is the same on every machine. Under {@code bucket/} is its content, under {@code later/} what the
 * source table's writer commits next, and under {@code home/} Firth's home.
 */
final class FrozenSet implements AutoCloseable {
    static final Path FOLDER = Released.FOLDER.resolve("stored");
    /** The part that needs only the bucket and the home. */
    static final String FILES = "files";
    /** The part that also has {@link FrozenDatabases}. */
    static final String DATABASES = "databases";

    final Location root;
    final Path home;
    final ObjectStore store = Storage.open(S3Server.shared().settings(), null, Map.of());
    final Map<String, String> environment = new HashMap<>(Map.of(
            "AWS_ENDPOINT_URL", S3Server.shared().endpoint(),
            "AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY));
    /** Those of every command. */
    final List<String> flags = new ArrayList<>();

    private final Map<String, byte[]> later = new TreeMap<>();

    /** With an empty bucket and an empty home. */
    FrozenSet(String release, String part, Path home) {
        String bucket = "firth-" + release.replace('.', '-') + "-" + part;
        S3Server.shared().client().createBucket(request -> request.bucket(bucket));
        this.root = Location.parse("s3://" + bucket + "/lake");
        this.home = home;
        flags.addAll(List.of("--home", home.toString()));
    }

    static FrozenSet thaw(String release, String part, Path home) throws IOException {
        FrozenSet set = new FrozenSet(release, part, home);
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(FOLDER.resolve(release + ".zip")))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String[] name = entry.getName().split("/", 3);
                if (name[0].equals(part)) {
                    switch (name[1]) {
                        case "home" -> Files.write(home.resolve(name[2]), zip.readAllBytes());
                        case "later" -> set.later.put(name[2], zip.readAllBytes());
                        default -> set.store.put(set.root.resolve(name[2]), zip.readAllBytes());
                    }
                }
            }
        }
        return set;
    }

    /** Gives an object the same time in every run, for a cursor that knows files by their times. */
    void backdate(String name) throws IOException {
        S3Server.shared().setModified(root.resolve(name), Instant.parse("2026-01-01T00:00:00Z"));
    }

    void commitLater() {
        later.forEach((name, content) -> store.put(root.resolve(name), content));
    }

    /** In the command's words, which spaces part, {@code @/} is the bucket. */
    Invocation attempt(String command, Object... more) {
        List<String> words = List.of(command.replace("@/", root + "/").split(" "));
        return Invocation.withEnvironment(environment, words, List.of(more), "--json", flags);
    }

    /** An {@link #attempt} that must succeed. */
    Map<String, Object> firth(String command, Object... more) {
        Invocation run = attempt(command, more);
        assertThat(run.exitCode()).as("%s: %s%s", command, run.out(), run.err()).isZero();
        return run.json();
    }

    /** The rows of a script's last result. */
    List<?> sql(String script) {
        List<?> results = (List<?>) firth("sql -e", script).get("results");
        return (List<?>) Invocation.object(results.get(results.size() - 1)).get("rows");
    }

    ServerThread serve() throws InterruptedException {
        return new ServerThread(environment, flags);
    }

    @Override
    public void close() {
        store.close();
    }
}
