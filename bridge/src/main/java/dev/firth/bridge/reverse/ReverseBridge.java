package dev.firth.bridge.reverse;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.Workers;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The classic Delta log of one Iceberg table or tree table. It holds no state of its own, so any number of threads and
 * processes may sync one log at once. Failures are {@link FirthException}s, after which the log is still whole.
 */
public final class ReverseBridge {
    /** A writer feature that no other program knows, which keeps them from writing to the log. */
    public static final String FEATURE = Protocol.REVERSE_BRIDGE;

    /** The domains in which a log keeps what the next sync needs. */
    public static final List<String> DOMAINS = List.of(Progress.DOMAIN, StoredColumns.DOMAIN);

    private static final int ATTEMPTS = 100;

    private final ObjectStore store;
    private final Location address;
    private final boolean tree;
    private final Location table;
    private final Location root;
    private final LongConsumer listener;

    /**
     * A log beside its table.
     *
     * @param version the log's newest, or null if there is no log
     * @param lagCommits how many commits a sync would write; null if that cannot be told
     * @param blockers what would stop a sync
     */
    public record Status(
            Location root,
            @Nullable Long version,
            @Nullable Long lagCommits,
            List<Inspection.Blocker> blockers,
            List<String> warnings) {}

    private ReverseBridge(
            ObjectStore store, Location address, boolean tree, @Nullable Location root, LongConsumer listener) {
        this.store = store;
        this.address = address;
        this.tree = tree;
        Location folder = address.parent();
        this.table = !TableRoot.isMetadataName(address.name())
                ? address
                : folder.name().equals("metadata") ? folder.parent() : folder;
        this.root = root == null ? table.resolve("_delta") : root;
        this.listener = listener;
    }

    /** Of the Iceberg table at a root or in a metadata file, with the log in {@code TABLE/_delta}. Nothing is read yet. */
    public static ReverseBridge ofIceberg(ObjectStore store, Location address) {
        return new ReverseBridge(store, address, false, null, files -> {});
    }

    /** Null unless the address is an Iceberg table or a tree table. A folder of both formats counts as Delta. */
    public static @Nullable ReverseBridge find(ObjectStore store, Location address) {
        if (TableRoot.isMetadataName(address.name())) {
            return ofIceberg(store, address);
        }
        DeltaLog log = new DeltaLog(store, address);
        if (log.exists()) {
            return TreeOrigin.isTree(log) ? new ReverseBridge(store, address, true, null, files -> {}) : null;
        }
        return TableRoot.newest(store, address) == null ? null : ofIceberg(store, address);
    }

    /** The log with another root. The table then needs only read access. */
    public ReverseBridge to(Location other) {
        return new ReverseBridge(store, address, tree, other, listener);
    }

    /** Tells the listener how many files a run has looked into so far. */
    public ReverseBridge reportingTo(LongConsumer other) {
        return new ReverseBridge(store, address, tree, root, other);
    }

    public boolean isOfTree() {
        return tree;
    }

    /**
     * Makes the log or brings it up to date. The report names the log's root, and counts vectors as delete files.
     *
     * @param at where to stop: a snapshot's ID, a branch or a tag, or a tree table's version
     * @param rebuild whether to make the next version from the table alone, even if it is another table
     */
    public SyncReport sync(@Nullable String at, boolean rebuild) {
        Roots.requireApart(table, root);
        try (Workers workers = workers()) {
            Context context = new Context(store.neverMaking(table), table, root, workers, new LinkedHashSet<>());
            long commits = 0;
            for (int i = 0; i < ATTEMPTS; i++) {
                Run run = new Run(context, rebuild && commits == 0);
                Origin origin = origin(context, at);
                boolean done = run.commitAll(run.steps(origin));
                commits += run.commits();
                if (done) {
                    Progress progress = Objects.requireNonNull(run.progress());
                    return new SyncReport(
                            root,
                            progress.commit(),
                            origin.formatVersion(),
                            commits > 0,
                            commits,
                            progress.files(),
                            progress.vectors(),
                            0,
                            List.copyOf(context.warnings()));
                }
            }
        }
        throw ReverseErrors.contended(root);
    }

    /** Tells how far the log lags and what would stop a sync, by a dry run. It writes nothing. */
    public Status inspect(@Nullable String at) {
        Set<String> warnings = new LinkedHashSet<>();
        List<Inspection.Blocker> blockers = new ArrayList<>();
        Progress progress = null;
        Long lag = null;
        try (Workers workers = workers()) {
            Roots.requireApart(table, root);
            Context context = new Context(store, table, root, workers, warnings);
            Run run = new Run(context, false);
            progress = run.progress();
            List<Origin.Step> steps = run.steps(origin(context, at));
            lag = (long) steps.size();
            if (!steps.isEmpty()) {
                run.rehearse(steps.get(steps.size() - 1));
            }
        } catch (FirthException e) {
            if (!e.code().isRefusal()) {
                throw e;
            }
            blockers.add(new Inspection.Blocker(e.code(), e.getMessage(), e.hint()));
        }
        return new Status(root, progress == null ? null : progress.commit(), lag, blockers, List.copyOf(warnings));
    }

    private Origin origin(Context context, @Nullable String at) {
        return tree ? new TreeOrigin(context, at) : new IcebergOrigin(context, address, at);
    }

    private Workers workers() {
        return new Workers(!table.isLocal() || !root.isLocal(), listener);
    }
}
