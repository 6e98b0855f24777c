package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Apache Spark with Delta in a process of its own, which takes statements through a pipe. */
final class SparkProcess implements AutoCloseable {
    static final Path CLASS_PATH = Path.of("../.tools/spark/classpath");

    private final Process process;
    private final Path log;

    SparkProcess(Path folder) throws IOException {
        log = folder.resolve("spark.log");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + folder,
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                "-cp",
                Files.readString(CLASS_PATH).strip(),
                Path.of("src/test/resources/SparkLines.java").toAbsolutePath().toString(),
                folder.resolve("tables").toString());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = builder.directory(folder.toFile()).redirectError(log.toFile()).start();
    }

    /** The columns' names, then the rows. */
    synchronized List<List<String>> run(String sql) {
        try {
            Writer in = process.outputWriter(UTF_8);
            in.write(HexFormat.of().formatHex(sql.getBytes(UTF_8)) + "\n");
            in.flush();
            String line = process.inputReader(UTF_8).readLine();
            if (line == null || line.startsWith("!")) {
                throw new IllegalStateException(line == null ? Files.readString(log) : text(line.substring(1)));
            }
            return Stream.of(line.split(";", -1))
                    .map(row -> Stream.of(row.split(",", -1))
                            .map(SparkProcess::text)
                            .toList())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(String hex) {
        return hex.equals("-") ? null : new String(HexFormat.of().parseHex(hex), UTF_8);
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
