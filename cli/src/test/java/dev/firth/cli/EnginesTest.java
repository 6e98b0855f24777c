package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.MinioServer;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark and PyIceberg as clients of {@code firth serve}, on local files and on MinIO. Each starts once, and has no
 * storage credentials but those that the server vends. The catalog "planned" has the server plan their scans.
 */
@Tag("engines")
@Timeout(value = 1800, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EnginesTest {
    private static final Path TOOLS = Path.of("../.tools").toAbsolutePath().normalize();
    private static final Path CLIENTS = Path.of("src/test/resources").toAbsolutePath();

    /** The tables that PyIceberg cannot read, each with a part of its error. */
    private static final Map<String, String> BEYOND_PYICEBERG =
            Map.of("nested", "null-collection", "variant", "variant", "variant_shredded", "variant");

    /** Neither client can read every partition value in a plan. An error is within their limits, and a wrong row is not. */
    private static final String UNREAD_PARTITION =
            "failed: .*(data-file\\.partition\\.\\d|cannot be converted to int|as a float value|binary partition).*";

    @TempDir
    Path folder;

    private MinioServer minio;
    private Corpus corpus;
    private Process engine;

    @BeforeEach
    void prepare() throws IOException {
        minio = MinioServer.shared();
        corpus = new Corpus(folder.resolve("corpus"));
    }

    @AfterEach
    void stop() {
        if (engine != null) {
            engine.destroyForcibly().onExit().join();
        }
    }

    @Test
    void sparkReadsEveryTableAndWritesANativeOne() throws Exception {
        assumeTrue(Files.exists(TOOLS.resolve("spark/iceberg")), ".ci/install-spark has not run");
        check(Invocation.words(spark(folder), CLIENTS.resolve("SparkClient.java")), null, Map.of());
    }

    /** The command that runs a source file with Spark and Iceberg's runtime. */
    static List<String> spark(Path folder) throws IOException {
        Path spark = TOOLS.resolve("spark");
        return Invocation.words(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC"),
                Stream.of("java.nio", "sun.nio.ch", "sun.util.calendar", "java.lang.invoke")
                        .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
                        .toList(),
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-Djava.io.tmpdir=" + folder,
                "-Duser.home=" + folder,
                "-cp",
                Files.readString(spark.resolve("classpath")).strip() + File.pathSeparator + spark.resolve("iceberg/*"));
    }

    /** The engine gets an empty home and no variable that could hold credentials. */
    static ProcessBuilder isolated(List<String> command, Path folder) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().retainAll(Set.of("PATH", "LC_ALL"));
        builder.environment()
                .putAll(Map.of(
                        "HOME", folder.toString(), "AWS_EC2_METADATA_DISABLED", "true", "SPARK_LOCAL_IP", "127.0.0.1"));
        return builder.directory(folder.toFile());
    }

    /** Its mirrors lie in another bucket than the tables, and it takes only one set of keys. */
    @Test
    void pyIcebergReadsEveryTableWithinItsLimitsAndWritesANativeOne() throws Exception {
        Path python = TOOLS.resolve("pyiceberg/bin/python");
        assumeTrue(Files.exists(python), ".ci/install-pyiceberg has not run");
        check(
                Invocation.words(python, CLIENTS.resolve("pyiceberg_client.py")),
                minio.newBucket().resolve("mirrors"),
                BEYOND_PYICEBERG,
                "--reader=pyiceberg");
    }

    private void check(List<String> command, Location mirrors, Map<String, String> refused, String... flags)
            throws Exception {
        Location bucket = minio.newBucket();
        try (ServedLake local = new ServedLake(corpus, folder.resolve("home1"), Location.of(folder), null, flags);
                ServedLake s3 = new ServedLake(corpus, folder.resolve("home2"), bucket, mirrors, flags)) {
            Map<String, String> answers = run(command, "local=" + local.uri(), "s3=" + s3.uri(), "planned=" + s3.uri());
            SoftAssertions softly = new SoftAssertions();
            for (String catalog : List.of("local", "s3", "planned")) {
                for (String table : corpus.names()) {
                    var answer = softly.assertThat(answers.get(catalog + "\tread " + table))
                            .as("%s, %s", table, catalog);
                    if (refused.containsKey(table)) {
                        answer.startsWith("failed: ").contains(refused.get(table));
                    } else if (catalog.equals("planned")) {
                        answer.matches("right|" + UNREAD_PARTITION);
                    } else {
                        answer.isEqualTo("right");
                    }
                }
            }
            for (String catalog : List.of("local", "s3")) {
                softly.assertThat(answers.get(catalog + "\twrite native"))
                        .as(catalog)
                        .isEqualTo("1a 2b 3c");
                softly.assertThat(answers.get(catalog + "\twrite mirror"))
                        .as(catalog)
                        .startsWith("failed: ")
                        .containsPattern("Forbidden|Access Denied|ACCESS_DENIED");
            }
            softly.assertAll();
            assertThat(IcebergReader.open((String) local.load("made", "t").get("metadata-location"))
                            .rows())
                    .containsExactlyInAnyOrder(
                            Row.of("id", 1L, "name", "a"),
                            Row.of("id", 2L, "name", "b"),
                            Row.of("id", 3L, "name", "c"));
            assertLeasesStayInTheirTables(s3, bucket.resolve("lake"));
        }
    }

    private void assertLeasesStayInTheirTables(ServedLake served, Location lake) {
        Map<String, Object> mirror = served.load("default", "source");
        Map<String, Object> made = served.load("made", "t");
        assertThat(served.plan("default", "source").get("storage-credentials"))
                .isNotNull()
                .isEqualTo(mirror.get("storage-credentials"));
        try (ObjectStore reader = client(mirror);
                ObjectStore writer = client(made)) {
            assertThat(reader.read(metadata(mirror))).isNotEmpty();
            Location data = reader.list(lake.resolve("source"), "").get(0).location();
            assertDenied(() -> reader.put(data, new byte[1]));
            assertDenied(() -> reader.delete(data));
            assertDenied(() -> reader.put(metadata(mirror).parent().resolve("new"), new byte[1]));
            assertDenied(() -> reader.read(metadata(served.load("default", "source2"))));
            assertDenied(() -> reader.listTree(lake.resolve("source2")));
            assertDenied(() -> reader.read(metadata(made)));

            assertThat(writer.read(metadata(made))).isNotEmpty();
            assertDenied(() -> writer.read(data));
            assertDenied(() -> writer.delete(metadata(served.load("made", "draft"))));
        }
    }

    /** By catalog and task. */
    private Map<String, String> run(List<String> command, String... catalogs) throws Exception {
        Path answers = folder.resolve("answers");
        Path log = folder.resolve("engine.log");
        engine = isolated(
                        Invocation.words(
                                command,
                                answers,
                                corpus.expected(),
                                ServedLake.TOKEN,
                                minio.endpoint(),
                                List.of(catalogs)),
                        folder)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(engine.waitFor()).as(Files.readString(log)).isZero();
        Map<String, String> byTask = new HashMap<>();
        for (String line : Files.readAllLines(answers)) {
            int tab = line.lastIndexOf('\t');
            byTask.put(line.substring(0, tab), line.substring(tab + 1));
        }
        return byTask;
    }

    private ObjectStore client(Map<String, Object> loaded) {
        Map<String, Object> config = Invocation.object(loaded.get("config"));
        assertThat(config).containsEntry("s3.endpoint", minio.endpoint());
        return Storage.open(
                Stream.of("s3.endpoint", "s3.access-key-id", "s3.secret-access-key", "s3.session-token")
                        .map(key -> key + '=' + config.get(key))
                        .toList(),
                null,
                Map.of());
    }

    private static Location metadata(Map<String, Object> loaded) {
        return Location.parse((String) loaded.get("metadata-location"));
    }

    private static void assertDenied(Runnable call) {
        assertThatThrownBy(call::run).extracting("code").isEqualTo(ErrorCode.ACCESS_DENIED);
    }
}
