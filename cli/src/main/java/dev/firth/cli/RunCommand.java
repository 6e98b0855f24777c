package dev.firth.cli;

import dev.firth.catalog.CatalogNames;
import dev.firth.copy.factory.PipelineFiles;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.RunReport;
import dev.firth.copy.pipeline.Secrets;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Run a pipeline: Firth's YAML, or Azure Data Factory's JSON.",
        footer = "%nExit code: 0 succeeded, 1 tables differ, 2 refused, 3 failed, 4 not proven.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class RunCommand implements Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE_OR_DIR",
            description = "A pipeline's file, a factory's folder or an ARM template.")
    Path path = Path.of("");

    @Option(names = "--pipeline", order = 1, paramLabel = "NAME", description = "Which one, where there are several.")
    @Nullable
    String pipeline;

    @Option(
            names = "--param",
            order = 2,
            paramLabel = "NAME=VALUE",
            description = "A parameter's value. May be repeated.")
    List<String> parameters = new ArrayList<>();

    @Option(
            names = "--check",
            order = 3,
            description = "Only look for what is wrong or unsupported, and connect to nothing.")
    boolean check;

    @Option(names = "--dry-run", order = 4, description = "Check, print each step's plan, and write nothing.")
    boolean dryRun;

    @Option(
            names = "--parallel",
            order = 5,
            paramLabel = "N",
            description = "How many steps may move rows at one time. Default: 2.")
    int parallel = 2;

    @Option(
            names = "--secrets",
            order = 6,
            paramLabel = "FILE",
            description = "Secrets by name, after FIRTH_SECRET_<NAME>. Default: secrets.yaml in the home.")
    @Nullable
    Path secrets;

    @Mixin
    final StoreFlag catalog = new StoreFlag();

    @Mixin
    final StorageFlags storage = new StorageFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        Pipeline loaded = PipelineFiles.load(path, pipeline);
        Home home = Home.of(common, session);
        if (secrets != null && !Files.isRegularFile(secrets)) {
            throw new FirthException(ErrorCode.USAGE, "There is no file " + secrets, "Correct --secrets");
        }
        RunOutput output = new RunOutput(session);
        try (Cancellation cancellation = new Cancellation();
                ObjectStore store = storage.openStore(session);
                Names names = new Names(home, session, store, catalog.url)) {
            RunOptions options = new RunOptions(store)
                    .connections(names::find)
                    .refreshing(CopyCommand::refreshMirror)
                    .catalog(names, CatalogNames::mayNameSink)
                    .secrets(Secrets.of(secrets == null ? home.secrets() : secrets, session.environment()))
                    .environment(session.environment())
                    .parameters(values())
                    .parallel(parallel)
                    .dryRun(dryRun)
                    .reportingTo(output);
            if (check) {
                loaded.check(options);
                output.checked(loaded.name());
                return 0;
            }
            cancellation.arm();
            RunReport report = loaded.run(options);
            // Closing the stores must still be able to wait.
            Thread.interrupted();
            output.finish(report);
            return report.exitCode();
        }
    }

    /** A value may be a secret, so no error repeats one. */
    private Map<String, String> values() {
        Map<String, String> values = new HashMap<>();
        for (String parameter : parameters) {
            int equals = parameter.indexOf('=');
            if (equals < 1 || values.put(parameter.substring(0, equals), parameter.substring(equals + 1)) != null) {
                throw new FirthException(
                        ErrorCode.USAGE,
                        "A --param has no name or no value, or is repeated",
                        "Write --param NAME=VALUE once for each");
            }
        }
        return values;
    }
}
