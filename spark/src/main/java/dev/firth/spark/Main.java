package dev.firth.spark;

import dev.firth.rows.cluster.Transport;
import java.util.function.ToIntBiFunction;

/** The driver's entry. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Spark shows this property in its UI and its event log, and the arguments may hold a key.
        System.setProperty("sun.java.command", Main.class.getName());
        ToIntBiFunction<String[], Transport> command = Isolation.create("dev.firth.cli.Submitted");
        int exitCode;
        try (SparkTransport transport = new SparkTransport(new Application())) {
            exitCode = Isolation.inFirth(() -> command.applyAsInt(arguments, transport));
        }
        System.exit(exitCode);
    }
}
