package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.Json;
import dev.firth.formats.delta.SampleTable;
import dev.firth.formats.delta.SampleTable.Order;
import dev.firth.formats.iceberg.IcebergRows;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Write a small Delta table, mirror it, and read it back as Iceberg.",
        footer = "%nThe table goes to a new folder in the home, if one is set, or else among the temporary files.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class DemoCommand implements Subcommand {
    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public void run(Session session) {
        Consumer<String> say = session.json() ? line -> {} : session.console()::line;
        Path folder = newFolder(session).resolve("orders");
        ObjectStore store = Storage.local();
        Mirror mirror = Mirror.of(store, Location.of(folder));

        SampleTable table = new SampleTable(folder);
        table.append("Leith", List.of(order(1, "rope", "12.50"), order(2, "lantern", "48.00")));
        table.append("Oban", List.of(order(3, "compass", "95.25")));
        say.accept("1. Wrote a Delta table in two commits: " + folder);
        say.accept("2. " + SyncCommand.describe(mirror.sync(SyncOptions.defaults())) + ", none of them copied");

        table.append("Wick", List.of(order(4, "anchor", "310.00"), order(5, "chart", "19.99")));
        SyncReport report = mirror.sync(SyncOptions.defaults());
        say.accept("3. Committed to it again. " + SyncCommand.describe(report));

        List<Map<String, ?>> rows = new ArrayList<>();
        IcebergRows.forEach(store, report.metadataLocation(), rows::add);
        rows.sort(Comparator.comparing(row -> String.valueOf(row.get("id"))));
        say.accept("4. Read it back with Apache Iceberg's library:");
        say.accept("");
        say.accept(columns(rows.get(0).keySet().toArray()));
        rows.forEach(row -> say.accept(columns(row.values().toArray())));
        say.accept("");
        say.accept("Point any Iceberg engine at " + report.metadataLocation());
        say.accept("Try next:");
        say.accept("  ./firth inspect " + folder);
        say.accept("  ./firth sync YOUR_DELTA_TABLE --watch");
        if (session.json()) {
            session.console()
                    .json(Json.object("table", folder, "metadata_location", report.metadataLocation(), "rows", rows));
        }
    }

    private Path newFolder(Session session) {
        String variable = session.environment().getOrDefault("FIRTH_HOME", "");
        Path home = common.home != null || variable.isEmpty() ? common.home : Path.of(variable);
        try {
            return home == null
                    ? Files.createTempDirectory("firth-demo-")
                    : Files.createTempDirectory(Files.createDirectories(home.toAbsolutePath()), "demo-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Order order(long id, String item, String price) {
        return new Order(id, item, new BigDecimal(price));
    }

    private static String columns(Object[] values) {
        return String.format(Locale.ROOT, "   %2s  %-8s %7s  %s", values[0], values[1], values[2], values[3]);
    }
}
