package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.Json;
import dev.firth.formats.delta.SampleTable;
import dev.firth.formats.delta.SampleTable.Order;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Write a small Delta table, mirror it, read it back as Iceberg, and prove the two equal.",
        footer = "%nThe table goes to a new folder in the home, if one is set, or else among the temporary files.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class DemoCommand implements Subcommand {
    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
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

        Tables tables = new Tables(store);
        List<Map<String, ?>> rows = read(tables, report.metadataLocation());
        rows.sort(Comparator.comparing(row -> String.valueOf(row.get("id"))));
        say.accept("4. Read it back through its Iceberg metadata:");
        say.accept("");
        say.accept(columns(rows.get(0).keySet().toArray()));
        rows.forEach(row -> say.accept(columns(row.values().toArray())));
        say.accept("");
        Location root = report.metadataLocation().parent().parent();
        CompareReport proof = Comparison.run(
                tables, Side.of(folder.toString()), Side.of(root.toPath().toString()), new CompareOptions().key("id"));
        say.accept("5. Compared the table with its mirror:");
        say.accept("");
        CompareText.lines(proof, null).forEach(line -> say.accept("   " + line));
        say.accept("");
        say.accept("Point any Iceberg engine at " + report.metadataLocation());
        say.accept("Try next:");
        String firth = "  " + System.getProperty("firth.command", "firth");
        say.accept(firth + " inspect " + folder);
        say.accept(firth + " compare " + folder + " " + folder + " --left-at 1 --key id");
        say.accept(firth + " sync YOUR_DELTA_TABLE --watch");
        if (session.json()) {
            session.console()
                    .json(Json.object(
                            "table",
                            folder,
                            "metadata_location",
                            report.metadataLocation(),
                            "rows",
                            rows,
                            "proof",
                            CompareJson.of(proof)));
        }
        return proof.status().exitCode();
    }

    private static List<Map<String, ?>> read(Tables tables, Location metadata) {
        List<Map<String, ?>> rows = new ArrayList<>();
        try (Source table = tables.open(metadata.toString(), ReadOptions.DEFAULTS)) {
            List<Column> columns = table.columns();
            for (Part part : table.parts(columns)) {
                part.read(batch -> {
                    IntStream.range(0, batch.size())
                            .filter(batch::shows)
                            .forEach(row -> rows.add(row(columns, batch, row)));
                    return true;
                });
            }
        }
        return rows;
    }

    private static Map<String, ?> row(List<Column> columns, Batch batch, int row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            values.put(columns.get(i).name(), batch.get(row, i));
        }
        return values;
    }

    private Path newFolder(Session session) {
        Path home = common.home(session);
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
