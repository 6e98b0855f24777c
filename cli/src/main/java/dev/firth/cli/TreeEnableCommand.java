package dev.firth.cli;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.TreeUpkeep;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.tree.Dialect;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "enable",
        description = "Experimental: give a Delta table a metadata tree, change its settings, or make a tree table over"
                + " an Iceberg table's files. No data file is rewritten.",
        footer = "%nToday's Delta engines refuse a tree table. 'firth tree disable' gives it back to them.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class TreeEnableCommand implements Subcommand {
    private static final String ICEBERG = "iceberg:";

    @Option(
            names = "--mode",
            order = 1,
            paramLabel = "log|native",
            description = "Whether small commits go to the log, or all to the tree. Default: as it is, or log.")
    @Nullable
    String mode;

    @Option(
            names = "--dialect",
            order = 2,
            paramLabel = "NAME",
            description = "delta-rfc, iceberg-1.12 or delta-spark-preview. Default: as it is, or delta-rfc.")
    @Nullable
    String dialect;

    @Option(
            names = "--column-updates",
            order = 3,
            negatable = true,
            description = "Let a large delete write a narrow file of vectors beside a leaf. Only Firth reads those.")
    @Nullable
    Boolean columnUpdates;

    @Option(
            names = "--to",
            order = 4,
            paramLabel = "DIR",
            description = "For an Iceberg table: the new table's folder.")
    @Nullable
    String to;

    @Mixin
    final TreeFlags flags = new TreeFlags();

    @Override
    public int run(Session session) {
        TreeUpkeep.Choice choice = new TreeUpkeep.Choice(
                choose("--mode", mode, TreeSettings.Mode.values()),
                choose("--dialect", dialect, Dialect.values()),
                columnUpdates);
        boolean prefixed = flags.table.startsWith(ICEBERG);
        Location table = Location.parse(flags.table.substring(prefixed ? ICEBERG.length() : 0));
        try (ObjectStore store = flags.storage.openStore(session)) {
            TableRoot.Newest iceberg = TableRoot.isMetadataName(table.name())
                    ? new TableRoot.Newest(table, true)
                    : prefixed || !new DeltaLog(store, table).exists() ? TableRoot.newest(store, table) : null;
            if (iceberg == null && prefixed) {
                throw new FirthException(ErrorCode.NOT_A_TABLE, table + " is no Iceberg table", "Check the address");
            } else if ((iceberg == null) != (to == null)) {
                throw new FirthException(
                        ErrorCode.USAGE,
                        to == null
                                ? table + " is an Iceberg table, which cannot be converted in place"
                                : "--to is for an Iceberg table, and " + table + " is none",
                        to == null
                                ? "Give the new table's folder with --to"
                                : "Leave it out: a Delta table is converted in place");
            } else if (iceberg == null || to == null) {
                TreeUpkeep.Outcome outcome = flags.open(store).enable(choice, flags.storage.zone());
                return warned(session, table, outcome, mirrorWarnings(store, table, outcome));
            }
            return fromIceberg(session, store, iceberg, Location.parse(to), choice);
        }
    }

    /** The command that has kept the mirror fresh goes on to succeed, but no longer touches it. */
    private static List<String> mirrorWarnings(ObjectStore store, Location table, TreeUpkeep.Outcome outcome) {
        Location mirror = table.resolve("_iceberg");
        return TreeDrawing.hasTree(outcome.featuresBefore())
                        || store.stat(mirror.resolve("metadata/version-hint.text")) == null
                ? List.of()
                : List.of("From now on, firth sync updates the mirror at " + mirror + " only with --format-version");
    }

    private int fromIceberg(
            Session session, ObjectStore store, TableRoot.Newest source, Location root, TreeUpkeep.Choice choice) {
        TableMetadata metadata = TableRoot.parse(source.file(), store.read(source.file()));
        ReverseBridge bridge = ReverseBridge.ofIceberg(store, source.file())
                .to(root)
                .reportingTo(files -> session.console().progress(files, "file"));
        List<String> warnings = new ArrayList<>(
                List.of(
                        "The two tables share their data files and no longer follow each"
                                + " other. Expiring snapshots of the Iceberg table, or purging it, can delete files of the new one"));
        if (!source.certain()) {
            warnings.add(
                    "A catalog decides which metadata file is current, and the newest was taken: " + source.file());
        }
        if (flags.dryRun) {
            ReverseBridge.Status status = bridge.inspect(null);
            for (Inspection.Blocker blocker : status.blockers()) {
                throw new FirthException(blocker.code(), blocker.message(), blocker.hint());
            }
            long version = Objects.requireNonNullElse(status.version(), -1L)
                    + Objects.requireNonNullElse(status.lagCommits(), 0L)
                    + 1;
            warnings.addAll(status.warnings());
            Transaction.Report commit = new Transaction.Report(version, 0, false, null, null);
            return warned(
                    session,
                    root,
                    new TreeUpkeep.Outcome(version, choice.over(null), Set.of(), Set.of(), commit, List.of()),
                    warnings);
        }
        warnings.addAll(bridge.sync(null, false).warnings());
        TreeUpkeep.Outcome outcome = new TreeUpkeep(store, root, false)
                .adopt(
                        choice,
                        metadata.schema(),
                        metadata.lastColumnId(),
                        ReverseBridge.FEATURE,
                        ReverseBridge.DOMAINS);
        return warned(session, root, outcome, warnings);
    }

    private int warned(Session session, Location table, TreeUpkeep.Outcome outcome, List<String> others) {
        List<String> warnings = new ArrayList<>(others);
        if (outcome.commit() != null && !TreeDrawing.hasTree(outcome.featuresBefore())) {
            warnings.add("The tree is a draft, and today's Delta engines refuse this table. They can read the log that"
                    + " firth sync writes, or the table itself after firth tree disable");
        }
        return flags.report(
                session,
                table,
                new TreeUpkeep.Outcome(
                        outcome.version(),
                        outcome.settings(),
                        outcome.featuresBefore(),
                        outcome.features(),
                        outcome.commit(),
                        warnings));
    }

    private static <T> @Nullable T choose(String flag, @Nullable String text, T[] choices) {
        return text == null
                ? null
                : Stream.of(choices)
                        .filter(choice -> choice.toString().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new FirthException(
                                ErrorCode.USAGE,
                                flag + " cannot be " + text,
                                "Give "
                                        + Stream.of(choices)
                                                .map(Object::toString)
                                                .collect(Collectors.joining(" or "))));
    }
}
