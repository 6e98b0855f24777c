package dev.firth.cli;

import dev.firth.copy.CompareSettings;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        description = "Prove that two tables hold the same rows, or show where they differ.",
        footer = "%nA side is a Delta or Iceberg table, Parquet, CSV or JSON files, or conn:NAME/schema.table."
                + "%nExit code: 0 equal, 1 different, 2 refused, 3 failed, 4 not proven.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class CompareCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "LEFT", description = "A path, a URI, db.schema.table, or conn:NAME/...")
    String left = "";

    @Parameters(index = "1", paramLabel = "RIGHT", description = "The table to hold it against.")
    String right = "";

    @Option(
            names = "--left-at",
            order = 2,
            paramLabel = "PIN",
            description = "A Delta version, an Iceberg snapshot, branch or tag, or a time on Snowflake.")
    @Nullable
    String leftAt;

    @Option(names = "--right-at", order = 3, paramLabel = "PIN", description = "The same for the right side.")
    @Nullable
    String rightAt;

    @Option(
            names = "--left-query",
            order = 4,
            paramLabel = "SQL",
            description = "Read a query on conn:NAME instead of a table.")
    @Nullable
    String leftQuery;

    @Option(names = "--right-query", order = 5, paramLabel = "SQL", description = "The same for the right side.")
    @Nullable
    String rightQuery;

    @Option(
            names = "--read",
            order = 45,
            paramLabel = "KEY=VALUE",
            description = "How to read CSV or JSON, such as delimiter=';'. May be repeated.")
    List<String> read = new ArrayList<>();

    @Option(
            names = "--left-read",
            order = 46,
            paramLabel = "KEY=VALUE",
            description = "The same for the left side alone.")
    List<String> leftRead = new ArrayList<>();

    @Option(
            names = "--right-read",
            order = 47,
            paramLabel = "KEY=VALUE",
            description = "The same for the right side alone.")
    List<String> rightRead = new ArrayList<>();

    @Mixin
    final StoreFlag catalog = new StoreFlag();

    @Mixin
    final CompareFlags flags = new CompareFlags();

    @Mixin
    final StorageFlags storage = new StorageFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public boolean suitsCluster() {
        return true;
    }

    @Override
    public int run(Session session) {
        CompareSettings settings = settings();
        CompareOptions options =
                settings.options().reportingTo(rows -> session.console().progress(rows, "row"));
        CompareReport report;
        try (ObjectStore store = storage.openStore(session);
                Names names = new Names(Home.of(common, session), session, store, catalog.url);
                Tables tables = new Tables(store, names::connection)
                        .knowing(names)
                        .on(session.cluster(), storage.site(session))) {
            Side one = settings.side("left", left, storage.zone());
            Side other = settings.side("right", right, storage.zone());
            report = Comparison.run(tables, one, other, options);
        }
        if (session.json()) {
            session.console().json(CompareJson.of(report));
        } else {
            report.warnings().forEach(session.console()::warning);
            CompareText.lines(report, flags.diff).forEach(session.console()::line);
        }
        return report.status().exitCode();
    }

    private CompareSettings settings() {
        Map<String, List<String>> given = new HashMap<>();
        for (String name : CompareSettings.NAMES) {
            Object value = Objects.requireNonNull(spec).findOption("--" + name).getValue();
            if (value != null) {
                List<?> values = value instanceof List<?> several ? several : List.of(value);
                given.put(name, values.stream().map(Object::toString).toList());
            }
        }
        return new CompareSettings(given);
    }
}
