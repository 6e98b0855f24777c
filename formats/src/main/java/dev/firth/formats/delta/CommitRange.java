package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The net effect of consecutive commits. For each logical file, a path and a vector, the last action wins. */
public final class CommitRange implements FileChanges {
    private final DeltaLog log;
    private final @Nullable LogListing listing;
    private final List<LogFile> files;
    private final Header header = new Header();
    private final Map<FileKey, FileAction> actions = new HashMap<>();
    private final List<LogFile> filesWithAdds = new ArrayList<>();
    private CommitInfo lastInfo = CommitInfo.ABSENT;
    private @Nullable TreeCheckpoint checkpoint;
    private long adds;
    private boolean changesData;
    private boolean rearranges;
    private boolean vacuums;

    /** @param listing absent to take the commits as they are logged, without what their trees add to that */
    CommitRange(DeltaLog log, @Nullable LogListing listing, List<LogFile> files) {
        this.log = log;
        this.listing = listing;
        this.files = files;
        for (LogFile file : files) {
            long addsBefore = adds;
            JsonActions.Summary summary = read(file, new Collector());
            lastInfo = summary.info();
            checkpoint = summary.checkpoint() == null ? checkpoint : summary.checkpoint();
            vacuums |= lastInfo.isVacuum();
            if (adds > addsBefore) {
                filesWithAdds.add(file);
            }
        }
    }

    long lastVersion() {
        return files.get(files.size() - 1).version();
    }

    /** What the last commit says of itself. */
    public CommitInfo info() {
        return lastInfo;
    }

    /** Whether some file action changes rows. Without one, the commits only rearrange files, if they touch any. */
    public boolean changesData() {
        return changesData;
    }

    /** Whether some file action declares that it changes no row. */
    public boolean rearranges() {
        return rearranges;
    }

    public boolean vacuums() {
        return vacuums;
    }

    /** Whether Firth understands every protocol that these commits set, and not only the last. */
    public boolean isReadable(Location table) {
        for (Protocol protocol : header.protocolsSeen) {
            if (protocol.refusal(table, lastVersion()) != null) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Map<FileKey, FileAction> actions() {
        return Collections.unmodifiableMap(actions);
    }

    @Override
    public long addsAtMost() {
        return adds;
    }

    @Override
    public void forEachAdd(Consumer<AddFile> action) {
        Replayer replayer = new Replayer(action);
        for (LogFile file : filesWithAdds) {
            read(file, replayer);
        }
    }

    /** The last such action among the commits. */
    @Nullable
    TreeCheckpoint checkpoint() {
        return checkpoint;
    }

    private JsonActions.Summary read(LogFile file, JsonActions.Visitor visitor) {
        return listing == null ? log.read(file, visitor) : log.readChanges(listing, file, visitor);
    }

    Header header() {
        return header;
    }

    /** Whether some commit acts on this logical file, and so overrules the checkpoint before it. */
    boolean touches(AddFile file) {
        if (actions.isEmpty()) {
            return false;
        }
        FileAction first = actions.get(file.key());
        return first != null && first.find(VectorDescriptor.id(file.vector())) != null;
    }

    private final class Collector implements JsonActions.Visitor {
        private final long earlierAdds = adds;

        @Override
        public boolean wantsDetails() {
            return false;
        }

        @Override
        public void file(AddFile file, boolean added, boolean dataChange) {
            changesData |= dataChange;
            rearranges |= !dataChange;
            FileKey key = file.key();
            if (checkpoint != null) {
                // A file that has been through a tree may come back with its vector spelled otherwise.
                FileAction.removeAddsBefore(actions.get(key), earlierAdds);
            }
            actions.put(key, FileAction.record(actions.get(key), file.vector(), added ? adds++ : FileAction.REMOVED));
        }

        @Override
        public void other(String action, Fields fields) {
            header.accept(action, fields);
        }
    }

    private final class Replayer implements JsonActions.Visitor {
        private final Consumer<AddFile> action;
        private long position;

        Replayer(Consumer<AddFile> action) {
            this.action = action;
        }

        @Override
        public boolean wantsDetails() {
            return true;
        }

        @Override
        public void file(AddFile file, boolean added, boolean dataChange) {
            if (added && wins(actions.get(file.key()), file, position++)) {
                action.accept(file);
            }
        }

        private static boolean wins(@Nullable FileAction first, AddFile file, long position) {
            FileAction winner = first == null ? null : first.find(VectorDescriptor.id(file.vector()));
            if (winner == null) {
                throw new MalformedAction("it changed while it was read");
            }
            return winner.position() == position;
        }
    }
}
