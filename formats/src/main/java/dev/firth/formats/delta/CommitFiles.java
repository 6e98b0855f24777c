package dev.firth.formats.delta;

import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file actions of one commit, without their statistics. A removal's size is -1 where the log does not give it.
 *
 * @param time in milliseconds, as Delta travels by it
 * @param changeFiles those of the change data feed
 * @param redefines whether it has a {@code metaData} action
 * @param restates whether it adds a file that a tree already has
 */
public record CommitFiles(
        long version,
        CommitInfo info,
        long time,
        List<AddFile> added,
        List<AddFile> removed,
        List<AddFile> changeFiles,
        boolean changesData,
        boolean redefines,
        boolean restates) {
    /** Null if the commit's own file is gone, or a tree that tells its changes. A protocol that Firth cannot read is refused. */
    public static @Nullable CommitFiles read(DeltaLog log, LogListing listing, long version) {
        LogFile commit = listing.commit(version);
        if (commit == null) {
            return null;
        }
        Collector files = new Collector();
        JsonActions.Summary summary = log.read(commit, files);
        CommitInfo info = summary.info();
        FirthException refusal =
                files.header.protocol == null ? null : files.header.protocol.refusal(log.table(), version);
        if (refusal != null) {
            throw refusal;
        } else if (UnloggedFiles.mayBeIn(commit, summary)) {
            try {
                UnloggedFiles.replay(log, listing, commit, summary, files);
            } catch (FirthException e) {
                if (DeltaErrors.isChangesLost(e)) {
                    return null;
                }
                throw e;
            }
        }
        return new CommitFiles(
                version,
                info,
                info.inCommitTimestamp() >= 0 ? info.inCommitTimestamp() : listing.fileTime(version),
                files.adds,
                files.removes,
                files.feed,
                files.changesData,
                files.header.metadata != null,
                files.restates);
    }

    /** Whether its operation is one that adds only files which were not there, and removes only those which were. */
    public boolean isOrdinary() {
        return (info.writes() && !restates) || (added.isEmpty() && removed.isEmpty());
    }

    private static final class Collector implements JsonActions.Visitor {
        private final Header header = new Header();
        private final List<AddFile> adds = new ArrayList<>();
        private final List<AddFile> removes = new ArrayList<>();
        private final List<AddFile> feed = new ArrayList<>();
        private boolean changesData;
        private boolean supersedes;
        private boolean restates;

        @Override
        public boolean wantsDetails() {
            return false;
        }

        @Override
        public boolean wantsChanges() {
            return true;
        }

        @Override
        public void file(AddFile file, boolean added, boolean dataChange) {
            (added ? adds : removes).add(file);
            changesData |= dataChange;
            restates |= added && supersedes;
            supersedes = false;
        }

        @Override
        public void supersedes(BackReference reference) {
            supersedes = true;
        }

        @Override
        public void changeFile(AddFile file) {
            feed.add(file);
        }

        @Override
        public void other(String action, Fields fields) {
            header.accept(action, fields);
        }
    }
}
