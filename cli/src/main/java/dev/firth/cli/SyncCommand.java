package dev.firth.cli;

import dev.firth.bridge.Lake;
import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.bridge.reverse.SyncTarget;
import dev.firth.copy.Durations;
import dev.firth.formats.Json;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.Connections;
import dev.firth.rows.cluster.Cluster;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Mirror a Delta table as Iceberg, or write a Delta log for an Iceberg table.",
        footer = "%nA mirror remembers its settings. Only --at, --rebuild, --watch and --publish apply to one run.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class SyncCommand implements Subcommand {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(10);

    @Mixin
    final MirrorFlags flags = new MirrorFlags();

    @Option(
            names = "--rebuild",
            order = 20,
            description = "Make the mirror anew and drop its history, even for another table at the same path.")
    boolean rebuild;

    @Option(names = "--watch", order = 21, description = "Keep syncing until stopped, with one result per publish.")
    boolean watch;

    @Option(
            names = "--interval",
            order = 22,
            paramLabel = "TIME",
            description = "How often --watch looks for commits. Default: 1s.")
    @Nullable
    String interval;

    @Option(
            names = "--keep-snapshots",
            order = 23,
            paramLabel = "N",
            description = "The most snapshots that the mirror keeps. Default: 100.")
    @Nullable
    Integer keepSnapshots;

    @Option(
            names = "--grace",
            order = 24,
            paramLabel = "TIME",
            description = "How long the mirror's files stay once they are no longer needed. Default: 1h.")
    @Nullable
    String grace;

    @Option(names = "--lake", order = 25, description = "Take TABLE as a root, and sync every Delta table under it.")
    boolean lake;

    @Option(
            names = "--dry-run",
            order = 26,
            description = "With --lake, list what would mirror, and why the rest would not.")
    boolean dryRun;

    @Option(
            names = "--publish",
            order = 27,
            paramLabel = "ADDRESS",
            description =
                    "Register the mirror in another catalog, as conn:NAME/namespace.table. With --lake, a namespace.")
    @Nullable
    String publish;

    /** Whether a sync has news that was not printed, because the catalog has not taken it yet. */
    private boolean unreported = true;

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public boolean suitsCluster() {
        return lake;
    }

    @Override
    public int run(Session session) {
        Duration pause = interval == null ? Duration.ofSeconds(1) : Durations.parse("--interval", interval);
        if (watch && flags.at != null) {
            throw new FirthException(
                    ErrorCode.USAGE, "--watch follows the table, and --at stops at one version", "Give one of them");
        } else if (interval != null && (!watch || pause.compareTo(SHORTEST_INTERVAL) < 0)) {
            throw new FirthException(
                    ErrorCode.USAGE, "--interval needs --watch and at least 10ms", "Try --watch --interval 1s");
        } else if (lake && (watch || flags.at != null)) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "--lake takes neither --watch nor --at",
                    "To keep a lake fresh, use firth serve --lake");
        } else if (publish != null && Integer.valueOf(4).equals(flags.settings.formatVersion)) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "No engine reads format version 4, so it is not published",
                    "Give --format-version 2 or 3");
        } else if (dryRun && !lake) {
            throw new FirthException(ErrorCode.USAGE, "--dry-run needs --lake", "For one table, use firth inspect");
        }
        try (ObjectStore store = flags.settings.storage.openStore(session)) {
            ReverseBridge bridge = lake ? null : flags.reverse(store, session);
            return bridge == null ? mirror(store, pause, session) : reverse(bridge, pause, session);
        } catch (FirthException e) {
            throw flags.explain(e);
        }
    }

    private int reverse(ReverseBridge bridge, Duration pause, Session session) {
        Map<String, @Nullable Object> mirrorFlags = Json.object(
                "--format-version", flags.settings.formatVersion,
                "--mend", flags.settings.mend,
                "--reader", flags.settings.reader,
                "--check-footers", flags.settings.checkFooters,
                "--partition-zone", flags.settings.storage.partitionZone,
                "--column-updates", flags.columnUpdates,
                "--keep-snapshots", keepSnapshots,
                "--grace", grace,
                "--publish", publish);
        mirrorFlags.values().removeIf(Objects::isNull);
        SyncTarget.requireNone(bridge, mirrorFlags.keySet());
        if (watch && TableRoot.isMetadataName(flags.location().name())) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "--watch follows a table, and a metadata file never changes",
                    "Give the table's root");
        }
        SyncReport first = bridge.sync(flags.at, rebuild);
        print(first, ReverseOutput.describe(first), null, session);
        if (watch) {
            Runnable next = () -> {
                SyncReport report = bridge.sync(null, false);
                if (report.published()) {
                    print(report, ReverseOutput.describe(report), null, session);
                }
            };
            new Watch(next, pause, session).run();
        }
        return 0;
    }

    private int mirror(ObjectStore store, Duration pause, Session session) {
        SyncOptions options = flags.options().rebuild(rebuild);
        options = keepSnapshots == null ? options : options.keepSnapshots(keepSnapshots);
        options = grace == null ? options : options.grace(Durations.parse("--grace", grace));
        try (Publisher publisher = publish == null
                ? null
                : Publisher.open(
                        publish,
                        lake,
                        store,
                        name -> Connections.load(Home.of(common, session).connections(), session.environment())
                                .get(name))) {
            if (lake) {
                Lake tables = Lake.at(store, Location.parse(flags.table));
                return new LakeSync(
                                flags.to == null ? tables : tables.to(Location.parse(flags.to)),
                                options,
                                dryRun,
                                publisher,
                                session)
                        .run(
                                session.cluster() == null
                                        ? null
                                        : new Cluster(
                                                session.cluster(), flags.settings.storage.site(session), Map::of));
            }
            flags.target().requireNoLogAtRoot(store);
            Mirror mirror = flags.mirror(store, session);
            report(mirror.sync(options), publisher, session);
            if (watch) {
                SyncOptions following = options.rebuild(false);
                new Watch(() -> report(mirror.sync(following), publisher, session), pause, session).run();
            }
        }
        return 0;
    }

    private void report(SyncReport report, @Nullable Publisher publisher, Session session) {
        unreported |= report.published();
        if (unreported) {
            String publishedAs = publisher == null ? null : publisher.publish(publisher.table(), report);
            print(report, describe(report, publishedAs), publishedAs, session);
            unreported = false;
        }
    }

    private static void print(SyncReport report, String line, @Nullable String publishedAs, Session session) {
        Console console = session.console();
        if (session.json()) {
            console.json(json(report, publishedAs));
            return;
        }
        report.warnings().forEach(console::warning);
        console.line(line);
        console.line(report.metadataLocation().toString());
    }

    static Map<String, ?> json(SyncReport report, @Nullable String publishedAs) {
        Map<String, @Nullable Object> fields = Json.object(
                "metadata_location",
                report.metadataLocation(),
                "delta_version",
                report.deltaVersion(),
                "format_version",
                report.formatVersion(),
                "published",
                report.published(),
                "commits",
                report.commits(),
                "data_files",
                report.dataFiles(),
                "delete_files",
                report.deleteFiles(),
                "mended_files",
                report.mendedFiles(),
                "warnings",
                report.warnings());
        if (publishedAs != null) {
            fields.put("published_as", publishedAs);
        }
        return fields;
    }

    static String describe(SyncReport report, @Nullable String publishedAs) {
        return describe(report) + (publishedAs == null ? "" : ". Published as " + publishedAs);
    }

    static String describe(SyncReport report) {
        return (report.published() ? "Mirrored" : "Already at") + " Delta version " + report.deltaVersion()
                + " as Iceberg v" + report.formatVersion() + (report.formatVersion() == 4 ? " (experimental): " : ": ")
                + Console.count(report.dataFiles(), "data file")
                + (report.mendedFiles() > 0 ? " (" + Console.grouped(report.mendedFiles()) + " mended)" : "")
                + (report.deleteFiles() > 0 ? ", " + Console.count(report.deleteFiles(), "delete file") : "")
                + (report.commits() > 1 ? ", after " + Console.count(report.commits(), "commit") : "");
    }
}
