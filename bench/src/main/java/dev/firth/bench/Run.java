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
 * @param peakKilobytes the most resident memory seen, or 0 where the system does not tell
 */
record Run(double seconds, long peakKilobytes, String output) {
    private static final long SAMPLE_MILLIS = 20;

    /** Runs a command in a folder that also takes its output, and throws unless it exits with 0. */
    static Run of(List<String> command, Map<String, String> environment, Path folder)
            throws IOException, InterruptedException {
        Path output = Files.createDirectories(folder).resolve("stdout.txt");
        Path errors = folder.resolve("stderr.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().putAll(environment);
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        long start = System.nanoTime();
        Process process = builder.start();
        long peak = 0;
        try {
            while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, residentPeak(process));
            }
        } catch (InterruptedException e) {
            process.destroy();
            throw e;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new IOException(
                    command.get(0) + " exited with " + process.exitValue() + "; its output is in " + folder);
        }
        return new Run(seconds, peak, Files.readString(output));
    }

    /** Linux keeps a high-water mark, so sampling can miss only the growth since the last sample. */
    private static long residentPeak(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElse(0);
        } catch (IOException endedOrNotLinux) {
            return 0;
        }
    }
}
