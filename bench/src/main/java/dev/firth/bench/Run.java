package dev.firth.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One finished process.
 *
 * @param cpuSeconds user and system time on all cores, or 0 where the system does not tell
 * @param peakKilobytes the most resident memory seen, or 0 where the system does not tell
 */
record Run(double seconds, double cpuSeconds, long peakKilobytes, String output) {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    static final long SAMPLE_MILLIS = 20;

    /** Runs a command in a folder that also takes its output, and throws unless it exits with 0. */
    static Run of(List<String> command, Map<String, String> environment, Path folder)
            throws IOException, InterruptedException {
        return of(command, environment, folder, 0);
    }

    /** One command at a time, since the processor time of all children is counted together. */
    static Run of(List<String> command, Map<String, String> environment, Path folder, int exitCode)
            throws IOException, InterruptedException {
        Path output = folder.resolve("stdout.txt");
        ProcessBuilder builder = builder(command, environment, folder).redirectOutput(output.toFile());
        double cpuBefore = childrenCpuSeconds();
        long start = System.nanoTime();
        Process process = builder.start();
        long peak = 0;
        try {
            while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
                // Linux keeps a high-water mark, so sampling can miss only the growth since the last sample.
                peak = Math.max(peak, kilobytes(process, "VmHWM"));
            }
        } catch (InterruptedException e) {
            process.destroy();
            throw e;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != exitCode) {
            throw new IOException(
                    command.get(0) + " exited with " + process.exitValue() + "; its output is in " + folder);
        }
        return new Run(seconds, childrenCpuSeconds() - cpuBefore, peak, Files.readString(output));
    }

    /** A command that runs in a folder, which also takes its errors. */
    static ProcessBuilder builder(List<String> command, Map<String, String> environment, Path folder)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Files.createDirectories(folder).toFile())
                .redirectError(folder.resolve("stderr.txt").toFile());
        builder.environment().putAll(environment);
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        return builder;
    }

    /** Linux adds a child's time to its parent's {@code cutime} and {@code cstime}, in hundredths of a second. */
    private static double childrenCpuSeconds() {
        try {
            String status = Files.readString(Path.of("/proc/self/stat"));
            String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
            return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
        } catch (IOException notLinux) {
            return 0;
        }
    }

    /** A memory figure from Linux's status of a process, or 0. */
    static long kilobytes(Process process, String field) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElse(0);
        } catch (IOException endedOrNotLinux) {
            return 0;
        }
    }
}
