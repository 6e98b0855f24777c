package dev.firth.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** A standalone Spark master and two workers, each a process that listens on loopback alone. */
public final class SparkCluster implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String SCRATCH = "scratch";
    /** For a JVM that does little, or lives for seconds. */
    private static final String FRUGAL = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Path home;
    private final Path folder;
    private final String memory;
    private final String address;
    private final Process master;
    private final List<Process> workers = new ArrayList<>();
    private int submissions;

    /**
     * Each worker has one core.
     *
     * @param home a Spark distribution
     * @param folder for the logs and all scratch files
     * @param memory of each executor, such as {@code 1g}
     */
    public SparkCluster(Path home, Path folder, String memory) throws IOException, InterruptedException {
        this.home = home.toRealPath();
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        this.memory = memory;
        this.master = daemon("master", "master.Master", List.of("--port", "0"));
        boolean started = false;
        try {
            this.address = await(master, "master", "Starting Spark master at (\\S+)\\s")
                    .group(1);
            await(master, "master", "I have been elected leader");
            workers.add(worker(0));
            workers.add(worker(1));
            started = true;
        } finally {
            if (!started) {
                close();
            }
        }
    }

    /** What a test adds to the flags of {@code spark-submit}, so that its JVMs cost little. */
    public static List<String> frugal() {
        return List.of("--driver-java-options", FRUGAL, "--conf", "spark.executor.extraJavaOptions=" + FRUGAL);
    }

    /**
     * Starts {@code spark-submit}, once a worker that was killed has been replaced.
     *
     * @param flags its own
     * @param directory the driver's working directory
     */
    public SparkRun submit(
            List<String> flags, Path jar, List<String> arguments, Path directory, Map<String, String> environment)
            throws IOException, InterruptedException {
        for (int i = 0; i < workers.size(); i++) {
            if (!workers.get(i).isAlive()) {
                workers.set(i, worker(i));
            }
        }
        for (int i = 0; i < workers.size(); i++) {
            await(workers.get(i), "worker" + i, "Successfully registered with master");
        }
        Path run = Files.createDirectories(folder.resolve("run" + submissions++));
        List<String> command = new ArrayList<>(
                List.of(home.resolve("bin/spark-submit").toString(), "--master", address, "--executor-memory", memory));
        for (String setting : List.of(
                "spark.driver.host=" + LOOPBACK,
                "spark.ui.enabled=false",
                "spark.cores.max=2",
                "spark.default.parallelism=2",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=5min",
                "spark.shuffle.io.maxRetries=0",
                "spark.eventLog.enabled=true",
                "spark.eventLog.compress=false",
                "spark.eventLog.rolling.enabled=false",
                "spark.eventLog.dir=" + Files.createDirectories(run.resolve("events")))) {
            command.addAll(List.of("--conf", setting));
        }
        command.addAll(flags);
        command.add(jar.toAbsolutePath().toString());
        command.addAll(arguments);
        ProcessBuilder builder = builder(command)
                .directory(directory.toFile())
                .redirectOutput(run.resolve("out").toFile())
                .redirectError(run.resolve("err").toFile());
        builder.environment().putAll(environment);
        return new SparkRun(builder, run, workers.get(0));
    }

    /** Where all logs are, at some depth. */
    public Path folder() {
        return folder;
    }

    /** Those of the daemons, the drivers and the executors, with the event logs. */
    public List<Path> logs() throws IOException {
        List<Path> logs = new ArrayList<>();
        for (Path part : SparkRun.list(folder)) {
            // Workers go on deleting scratch files after an application has ended.
            if (!part.endsWith(SCRATCH)) {
                try (Stream<Path> files = Files.walk(part)) {
                    files.filter(file -> file.toString().matches(".*(\\.log|err|out|/events/app[^/]*)"))
                            .forEach(logs::add);
                }
            }
        }
        return logs;
    }

    @Override
    public void close() {
        workers.forEach(SparkRun::kill);
        SparkRun.kill(master);
    }

    private Process worker(int number) throws IOException {
        String name = "worker" + number;
        return daemon(
                name,
                "worker.Worker",
                List.of(
                        "--cores",
                        "1",
                        "--memory",
                        memory,
                        "--work-dir",
                        folder.resolve(name).toString(),
                        address));
    }

    private Process daemon(String name, String main, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                home.resolve("bin/spark-class").toString(),
                "org.apache.spark.deploy." + main,
                "--host",
                LOOPBACK,
                "--webui-port",
                "0"));
        command.addAll(arguments);
        return builder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile())
                .start();
    }

    private ProcessBuilder builder(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.matches("(SPARK|HADOOP|YARN)_.*"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        environment.put("SPARK_HOME", home.toString());
        environment.put("SPARK_SCALA_VERSION", "2.13");
        environment.put("SPARK_LOCAL_IP", LOOPBACK);
        environment.put("SPARK_LOCAL_HOSTNAME", LOOPBACK);
        environment.put(
                "SPARK_LOCAL_DIRS",
                Files.createDirectories(folder.resolve(SCRATCH)).toString());
        environment.put("SPARK_LAUNCHER_OPTS", FRUGAL);
        environment.put("SPARK_DAEMON_MEMORY", "256m");
        environment.put("SPARK_DAEMON_JAVA_OPTS", FRUGAL + " -Dspark.master.rest.enabled=false");
        return builder;
    }

    private MatchResult await(Process daemon, String name, String line) throws IOException, InterruptedException {
        return SparkRun.await(daemon, line, folder.resolve(name + ".log"));
    }
}
