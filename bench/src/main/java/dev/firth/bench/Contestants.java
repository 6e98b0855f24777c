package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.testkit.IcebergReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;

/** Launches each tool, and checks what it produced. Set-up and checks are outside the time. */
final class Contestants {
    private static final List<String> SPARK_OPENS = List.of(
            "java.io",
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.security.action",
            "sun.util.calendar");

    private final Path repository;
    private final Path uniForm;
    private final Path work;

    Contestants(Path repository, Path work) {
        this.repository = repository;
        this.uniForm = repository.resolve("bench/uniform");
        this.work = work;
    }

    /** Builds the tool and runs it once on the small table, so that no timed run builds or reads cold jars. */
    void prepare(Tool tool) throws IOException, InterruptedException {
        if (tool == Tool.UNIFORM) {
            build(uniForm, scratch(tool, "build"));
        }
        time(tool, Case.SMALL, TimedTable.in(work, Case.SMALL.files));
    }

    /** Builds a peer's project, which lies outside the main build, and returns its class path. */
    static String build(Path project, Path scratch) throws IOException, InterruptedException {
        Run.of(
                List.of(
                        "mvn",
                        "-B",
                        "-q",
                        "-f",
                        project.resolve("pom.xml").toString(),
                        "compile",
                        "dependency:build-classpath",
                        "-Dmdep.outputFile=target/classpath"),
                Map.of(),
                scratch);
        return classPath(project);
    }

    /** The start of a command that runs Spark. */
    static List<String> sparkJava() {
        List<String> command =
                new ArrayList<>(List.of(Run.JAVA, "-Duser.timezone=UTC", "-Dio.netty.tryReflectionSetAccessible=true"));
        SPARK_OPENS.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return command;
    }

    private static String classPath(Path project) throws IOException {
        return project.resolve("target/classes")
                + File.pathSeparator
                + Files.readString(project.resolve("target/classpath")).strip();
    }

    Run time(Tool tool, Case timed, TimedTable table) throws IOException, InterruptedException {
        table.reset();
        Run first = switch (tool) {
            case FIRTH -> firth(timed, table, table.files());
            case UNIFORM -> uniForm("enable", table, table.files());
            case KERNEL -> kernel(timed, table);
        };
        if (timed != Case.COMMIT) {
            return first;
        }
        int files = table.files() + TableGenerator.COMMIT_FILES;
        if (tool == Tool.UNIFORM) {
            return uniForm("insert", table, files);
        }
        table.append();
        return firth(timed, table, files);
    }

    private Run firth(Case timed, TimedTable table, int files) throws IOException, InterruptedException {
        Run run = Run.of(
                List.of(
                        repository.resolve("firth").toString(),
                        "sync",
                        table.root().toString(),
                        "--to",
                        table.mirror().toString(),
                        "--json"),
                Map.of("FIRTH_OPTS", String.join(" ", timed.jvmFlags())),
                scratch(Tool.FIRTH, timed.name()));
        JsonNode report = new ObjectMapper().readTree(run.output());
        expect(
                Tool.FIRTH,
                files,
                countFiles(report.required("metadata_location").asText()));
        return run;
    }

    private Run uniForm(String job, TimedTable table, int files) throws IOException, InterruptedException {
        List<String> command = sparkJava();
        command.addAll(List.of(
                "-cp",
                classPath(uniForm),
                "dev.firth.bench.uniform.UniFormJob",
                job,
                table.root().toString()));
        Run run = Run.of(command, Map.of("SPARK_LOCAL_IP", "127.0.0.1"), scratch(Tool.UNIFORM, job + "-" + files));
        Path newest = Folders.list(table.root().resolve("metadata")).stream()
                .filter(file -> file.toString().endsWith(".metadata.json"))
                .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                .orElseThrow(() -> new IOException("UniForm wrote no Iceberg metadata"));
        expect(Tool.UNIFORM, files, countFiles("file://" + newest));
        return run;
    }

    private Run kernel(Case timed, TimedTable table) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Run.JAVA));
        command.addAll(timed.jvmFlags());
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                KernelListing.class.getName(),
                table.root().toString()));
        Run run = Run.of(command, Map.of(), scratch(Tool.KERNEL, timed.name()));
        expect(Tool.KERNEL, table.files(), Long.parseLong(run.output().strip()));
        return run;
    }

    /** Walks the manifests, since a snapshot's summary is only the writer's own claim. */
    private static long countFiles(String metadataLocation) throws IOException {
        long count = 0;
        try (CloseableIterable<FileScanTask> tasks =
                IcebergReader.open(metadataLocation).table().newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                count += task.file().recordCount() > 0 ? 1 : 0;
            }
        }
        return count;
    }

    private static void expect(Tool tool, long expected, long found) throws IOException {
        if (found != expected) {
            throw new IOException(tool.title + " listed " + found + " files, not " + expected);
        }
    }

    private Path scratch(Tool tool, String job) {
        return work.resolve("firth-bench-output").resolve((tool + "-" + job).toLowerCase(Locale.ROOT));
    }
}
