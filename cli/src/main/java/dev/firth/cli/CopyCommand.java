package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.copy.Copy;
import dev.firth.copy.CopyJson;
import dev.firth.copy.CopyOptions;
import dev.firth.copy.CopyReport;
import dev.firth.copy.CopySetting;
import dev.firth.copy.CopySettings;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ObjectStore;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

@Command(
        description = "Copy rows between files, lake tables and databases, once or as changes.",
        footer = "%nEither end is a Delta or Iceberg table, Parquet, CSV or JSON files, db.schema.table, or"
                + " conn:NAME/schema.table. A failed copy leaves the sink as it was."
                + "%nExit code: 0 done, 1 the proof found differences, 2 refused, 3 failed, 4 not proven.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class CopyCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "What to read.")
    String source = "";

    @Parameters(index = "1", paramLabel = "SINK", description = "Where to write. It is made if it is missing.")
    String sink = "";

    @Mixin
    final StoreFlag catalog = new StoreFlag();

    @Mixin
    final StorageFlags storage = new StorageFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    private final Map<CopySetting, OptionSpec> flags = new EnumMap<>(CopySetting.class);

    /** The command, with a flag for each setting. */
    CommandSpec spec() {
        CommandSpec spec = CommandSpec.forAnnotatedObject(this);
        for (CopySetting setting : CopySetting.values()) {
            OptionSpec.Builder flag =
                    OptionSpec.builder("--" + setting).order(flags.size()).description(setting.description());
            if (setting.label().isEmpty()) {
                flag.type(boolean.class).arity("0");
            } else {
                flag.type(List.class).auxiliaryTypes(String.class).arity("1").paramLabel(setting.label());
            }
            flags.put(setting, flag.build());
            spec.addOption(flags.get(setting));
        }
        return spec;
    }

    @Override
    public boolean suitsCluster() {
        return true;
    }

    @Override
    public int run(Session session) {
        Map<CopySetting, List<String>> given = new EnumMap<>(CopySetting.class);
        flags.forEach((setting, flag) -> given.put(setting, flag.stringValues()));
        CopyOptions options = CopySettings.parse(given, storage.zone())
                .reportingTo(rows -> session.console().progress(rows, "row"));
        CopyReport report;
        try (ObjectStore store = storage.openStore(session);
                Names names = new Names(Home.of(common, session), session, store, catalog.url);
                Tables tables = new Tables(store, names::connection)
                        .knowing(names)
                        .on(session.cluster(), storage.site(session))
                        .refreshing(CopyCommand::refreshMirror)) {
            report = Copy.run(tables, source, sink, options);
        }
        if (session.json()) {
            session.console().json(CopyJson.of(report));
        } else {
            report.warnings().forEach(session.console()::warning);
            CopyOutput.lines(report).forEach(session.console()::line);
        }
        return report.exitCode();
    }

    /** The one that a tree table's address stands for after {@code iceberg:}. */
    static void refreshMirror(Place table) {
        Mirror.of(table.store(), table.location()).sync(SyncOptions.defaults());
    }
}
