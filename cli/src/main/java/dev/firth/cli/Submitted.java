package dev.firth.cli;

import dev.firth.rows.cluster.Transport;
import java.util.function.ToIntBiFunction;

/** The entry on a cluster's driver. It takes the command line, and returns the exit code. */
public final class Submitted implements ToIntBiFunction<String[], Transport> {
    @Override
    public int applyAsInt(String[] arguments, Transport cluster) {
        return Firth.run(arguments, Main.console(), System.getenv(), cluster);
    }
}
