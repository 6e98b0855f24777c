package dev.firth.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/** Holds every task from some stage on, until a file exists. The driver's log tells when one is held. */
public final class Gate implements SparkPlugin {
    static final String REACHED = "A task waits at the gate";

    private static final String STAGE = "spark.gate.stage";
    private static final String OPENED = "spark.gate.opened";

    /** For {@code spark-submit}. */
    static List<String> flags(int stage, Path opened) throws URISyntaxException {
        Path classes = Path.of(
                Gate.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return List.of(
                "--driver-class-path=" + classes,
                "--conf=spark.executor.extraClassPath=" + classes,
                "--conf=spark.plugins=" + Gate.class.getName(),
                "--conf=" + STAGE + "=" + stage,
                "--conf=" + OPENED + "=" + opened);
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public Object receive(Object message) {
                System.err.println(message);
                return null;
            }
        };
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            private PluginContext context;

            @Override
            public void init(PluginContext given, Map<String, String> more) {
                context = given;
            }

            @Override
            public void onTaskStart() {
                if (TaskContext.get().stageId()
                        < Integer.parseInt(context.conf().get(STAGE))) {
                    return;
                }
                try {
                    context.send(REACHED);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                while (!Files.exists(Path.of(context.conf().get(OPENED)))) {
                    LockSupport.parkNanos(20_000_000);
                }
            }
        };
    }
}
