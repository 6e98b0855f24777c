package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * What one release wrote, as a zip. Stored formats hold absolute locations, so the tables are in a bucket, which is the
 * same on every machine. Under {@code bucket/} is its content, under {@code later/} what the source table's writer
 * commits next, and under {@code home/} Firth's home.
 */
final class FrozenSet implements AutoCloseable {
    static final Path FOLDER = Released.FOLDER.resolve("stored");

    final Location root;
    final Path home;
    final ObjectStore store = Storage.open(S3Server.shared().settings(), null, Map.of());
    final Map<String, String> environment = Map.of(
            "AWS_ENDPOINT_URL", S3Server.shared().endpoint(),
            "AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);

    private final Map<String, byte[]> later = new TreeMap<>();

    /** With an empty bucket and an empty home. */
    FrozenSet(String release, Path home) {
        S3Server.shared().client().createBucket(request -> request.bucket("firth-" + release.replace('.', '-')));
        this.root = Location.parse("s3://firth-" + release.replace('.', '-') + "/lake");
        this.home = home;
    }

    static FrozenSet thaw(String release, Path home) throws IOException {
        FrozenSet set = new FrozenSet(release, home);
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(FOLDER.resolve(release + ".zip")))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String[] name = entry.getName().split("/", 2);
                switch (name[0]) {
                    case "home" -> Files.write(home.resolve(name[1]), zip.readAllBytes());
                    case "later" -> set.later.put(name[1], zip.readAllBytes());
                    default -> set.store.put(set.root.resolve(name[1]), zip.readAllBytes());
                }
            }
        }
        return set;
    }

    void commitLater() {
        later.forEach((name, content) -> store.put(root.resolve(name), content));
    }

    /** Runs a command that must succeed. In its words, which spaces part, {@code @/} is the bucket. */
    Map<String, Object> firth(String command, Object... more) {
        List<String> words = List.of(command.replace("@/", root + "/").split(" "));
        Invocation run = Invocation.withEnvironment(environment, words, List.of(more), "--json", "--home", home);
        assertThat(run.exitCode()).as("%s: %s%s", command, run.out(), run.err()).isZero();
        return run.json();
    }

    /** The rows of a script's last result. */
    List<?> sql(String script) {
        List<?> results = (List<?>) firth("sql -e", script).get("results");
        return (List<?>) Invocation.object(results.get(results.size() - 1)).get("rows");
    }

    @Override
    public void close() {
        store.close();
    }
}
