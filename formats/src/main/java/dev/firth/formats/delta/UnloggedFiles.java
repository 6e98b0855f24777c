package dev.firth.formats.delta;

import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.TreeDiff;
import dev.firth.formats.tree.TreeFile;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file actions that a manifest commit left out, found by holding its tree against the version before. */
final class UnloggedFiles {
    private final JsonActions.Visitor visitor;
    private final TreeVersion after;
    private final boolean dataChange;
    private final Set<Location> logged = new HashSet<>();

    private UnloggedFiles(JsonActions.Visitor visitor, TreeVersion after, boolean dataChange) {
        this.visitor = visitor;
        this.after = after;
        this.dataChange = dataChange;
    }

    /** Whether a commit may have any. One whose checkpoint lags it has not, since the tree lacks its changes. */
    static boolean mayBeIn(LogFile commit, JsonActions.Summary summary) {
        TreeCheckpoint checkpoint = summary.checkpoint();
        return checkpoint != null
                && checkpoint.version() >= commit.firstVersion()
                && !summary.info().logsAllFiles();
    }

    /** Passes them in the same order each time. If the earlier version is out of reach, the code is {@code CORRUPT_LOG}. */
    static void replay(
            DeltaLog log,
            LogListing listing,
            LogFile commit,
            JsonActions.Summary summary,
            JsonActions.Visitor visitor) {
        long version = commit.version();
        if (commit.firstVersion() != version) {
            throw DeltaErrors.commitMissing(log.table(), commit.firstVersion());
        }
        TreeVersion after =
                Objects.requireNonNull(log.snapshot(new Segment(listing, version, null, summary.checkpoint()))
                        .tree());
        UnloggedFiles files = new UnloggedFiles(visitor, after, summary.info().mayChangeData());
        log.read(commit, new JsonActions.Visitor() {
            @Override
            public boolean wantsDetails() {
                return false;
            }

            @Override
            public void file(AddFile file, boolean added, boolean dataChange) {
                files.logged.add(file.location());
            }
        });
        try {
            DeltaSnapshot before = version == 0 ? null : log.snapshot(listing, version - 1);
            TreeVersion earlier = before == null ? null : before.tree();
            if (earlier == null) {
                files.since(before);
            } else {
                files.since(earlier);
            }
        } catch (FirthException e) {
            boolean expired = e.code() == ErrorCode.PIN_UNAVAILABLE || e.code() == ErrorCode.MISSING_FILE;
            throw expired ? DeltaErrors.changesLost(log.table(), version, e) : e;
        }
    }

    private void since(TreeVersion before) {
        Map<Location, PendingFiles.Pending> pending =
                new LinkedHashMap<>(before.pending().paths());
        TreeDiff.between(before.tree(), after.tree(), (old, now) -> {
            PendingFiles.Pending own = pending.remove(
                    Objects.requireNonNull(old == null ? now : old).location());
            pass(
                    own != null
                            ? own.file()
                            : old == null ? null : before.files().toFile(old, before.treeVersion(), false),
                    now);
        });
        // What is left is alike in both trees, which for a file that was new in the log means absent.
        Set<Location> inRoot = before.tree().liveInline().stream()
                .map(entry -> entry.file().location())
                .collect(Collectors.toSet());
        Map<Location, Located> kept = after.tree()
                .locate(pending.entrySet().stream()
                        .filter(path -> !path.getValue().certain()
                                || path.getValue().entry() != null
                                || inRoot.contains(path.getKey()))
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()));
        pending.forEach((path, own) -> {
            Located entry = kept.get(path);
            pass(own.file(), entry == null ? null : entry.file());
        });
    }

    /** For a table's first tree. */
    private void since(@Nullable DeltaSnapshot before) {
        Map<Location, AddFile> old = new LinkedHashMap<>();
        if (before != null) {
            before.forEachFile(file -> old.put(file.location(), file.withoutStats()));
        }
        after.tree()
                .forEach(
                        visitor.wantsDetails(),
                        entry -> pass(old.remove(entry.file().location()), entry.file()));
        old.values().forEach(file -> pass(file, null));
    }

    private void pass(@Nullable AddFile old, @Nullable TreeFile entry) {
        AddFile now = entry == null ? null : after.files().toFile(entry, after.treeVersion(), visitor.wantsDetails());
        AddFile either = old == null ? now : old;
        if (either == null
                || logged.contains(either.location())
                || (old != null
                        && now != null
                        && VectorDescriptor.id(old.vector()) == VectorDescriptor.id(now.vector())
                        && old.baseRowId() == now.baseRowId()
                        && old.rowCommitVersion() == now.rowCommitVersion())) {
            return;
        }
        if (old != null) {
            visitor.file(old, false, dataChange);
        }
        if (now != null) {
            visitor.file(now, true, dataChange);
        }
    }
}
