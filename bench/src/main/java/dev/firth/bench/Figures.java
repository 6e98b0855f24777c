package dev.firth.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** What the reports have in common. A figure that was not measured is NaN, and so is any ratio of it. */
final class Figures {
    private Figures() {}

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The smallest value that this share of the values do not exceed. */
    static double percentile(double[] values, int percent) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(int) (((long) sorted.length * percent - 1) / 100)];
    }

    /** A table row that judges a figure against its limit. */
    static String bar(String title, double figure, String unit, boolean atLeast, double limit) {
        String target = String.format(Locale.ROOT, "%s %.1f%s", atLeast ? "at least" : "at most", limit, unit);
        if (Double.isNaN(figure)) {
            return "| " + title + " | | " + target + " | not measured |\n";
        }
        boolean met = atLeast ? figure >= limit : figure <= limit;
        return String.format(
                Locale.ROOT, "| %s | %.2f%s | %s | %s |\n", title, figure, unit, target, met ? "met" : "not met");
    }

    static String machine() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "%s, %d cores, %.1f GB, %s %s, %s %s",
                processor(),
                system.getAvailableProcessors(),
                system.getTotalMemorySize() / (double) (1 << 30),
                system.getName(),
                system.getVersion(),
                System.getProperty("java.vm.name"),
                Runtime.version());
    }

    private static String processor() {
        String architecture = System.getProperty("os.arch");
        try {
            return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                    .filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(architecture);
        } catch (IOException notLinux) {
            return architecture;
        }
    }
}
