package dev.firth.cli;

import dev.firth.formats.delta.SampleTable;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the common commands on a table in the given folder, so that the launcher can archive the classes they load. */
final class Training {
    private Training() {}

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0], "orders");
        SampleTable table = new SampleTable(folder);
        List<SampleTable.Order> orders = List.of(new SampleTable.Order(1, "rope", new BigDecimal("1.00")));
        for (int commit = 0; commit < 20; commit++) {
            table.append("port " + commit % 2, orders);
            if (commit == 4) {
                table.checkpoint();
            }
            if (commit == 5 || commit == 6 || commit == 19) {
                run("sync", folder.toString(), "--json");
            }
        }
        run("sync", folder.toString(), "--format-version", "3", "--grace", "0", "--partition-zone", "Europe/London");
        run("inspect", folder.toString());
        run("inspect", folder.toString(), "--json");
        Path state = folder.resolve("_state.json");
        run("compare", folder.toString(), "iceberg:" + folder, "--json", "--state", state.toString());
        run("compare", folder.toString(), "iceberg:" + folder, "--left-at", "18", "--key", "id");
        String csv = folder.resolveSibling("orders.csv").toString();
        String delta = folder.resolveSibling("delta_copy").toString();
        run("copy", folder.toString(), csv);
        run("compare", folder.toString(), csv, "--key", "id");
        run("copy", csv, delta, "--sink-format", "delta", "--verify");
        run("copy", delta, folder.resolveSibling("orders.parquet").toString(), "--json");
        run(
                "copy",
                delta,
                folder.resolveSibling("iceberg_copy").toString(),
                "--sink-format",
                "iceberg",
                "--incremental");
        run("sync", "--help");
        Main.main(new String[] {"sync", folder.toString()});
    }

    private static void run(String... arguments) {
        PrintWriter silent = new PrintWriter(Writer.nullWriter());
        if (Firth.run(
                        arguments,
                        new Console(silent, new PrintWriter(System.err, true, StandardCharsets.UTF_8), false),
                        Map.of())
                > 1) {
            throw new IllegalStateException("firth " + String.join(" ", arguments) + " failed");
        }
    }
}
