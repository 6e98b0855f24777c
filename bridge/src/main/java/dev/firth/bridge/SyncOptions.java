package dev.firth.bridge;

import dev.firth.formats.iceberg.TreeMirror;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What one sync is asked to do. Immutable: each method returns a changed copy. A mirror remembers its settings, so one
 * that is not given stays as it was. Only {@link #at} and {@link #rebuild} apply to a single run.
 */
public final class SyncOptions implements Cloneable, Serializable {
    private static final long serialVersionUID = 1L;

    /** The least history: the snapshot that readers last saw, one that bridges a backlog, and the newest. */
    private static final int FEWEST_SNAPSHOTS = 3;

    private static final int MOST_SNAPSHOTS = 10_000;

    @Nullable
    Long at;

    boolean rebuild;

    @Nullable
    Integer formatVersion;

    @Nullable
    Boolean mend;

    @Nullable
    Reader reader;

    @Nullable
    ZoneId partitionZone;

    @Nullable
    Boolean checkFooters;

    @Nullable
    Integer keepSnapshots;

    @Nullable
    Duration grace;

    @Nullable
    Boolean columnUpdates;

    TreeList.@Nullable Shape shape;

    /** Whether a tree is left alone. */
    boolean forEngines;

    /** For a view, the UUID of its tree. */
    @Nullable
    String treeUuid;

    private SyncOptions() {}

    /** Syncs to the latest version with the mirror's own settings. */
    public static SyncOptions defaults() {
        return new SyncOptions();
    }

    /** Stops at this Delta version. */
    public SyncOptions at(long version) {
        if (version < 0) {
            throw BridgeErrors.usage("--at " + version + " is no version", "Delta versions count from 0");
        }
        SyncOptions copy = copy();
        copy.at = version;
        return copy;
    }

    /** Makes the mirror anew and drops its history, even if another table now stands at the path. */
    public SyncOptions rebuild(boolean on) {
        SyncOptions copy = copy();
        copy.rebuild = on;
        return copy;
    }

    /** Iceberg's format version: 2, 3, or the experimental 4. A new mirror takes 2 unless the table's types need 3. */
    public SyncOptions formatVersion(int version) {
        if (version < 2 || version > TreeMirror.FORMAT_VERSION) {
            throw BridgeErrors.usage(
                    "Firth does not write Iceberg format version " + version,
                    "Give --format-version 2, 3, or the experimental 4");
        }
        SyncOptions copy = copy();
        copy.formatVersion = version;
        return copy;
    }

    /** Rewrites the files that Iceberg readers would misread, instead of refusing them. */
    public SyncOptions mend(boolean on) {
        SyncOptions copy = copy();
        copy.mend = on;
        return copy;
    }

    /** Treats this reader's known faults as reasons to refuse or mend a file, instead of warning. */
    public SyncOptions reader(Reader guarded) {
        SyncOptions copy = copy();
        copy.reader = guarded;
        return copy;
    }

    /** The zone of timestamp partition values that name none, and of old Spark files that name none. */
    public SyncOptions partitionZone(ZoneId zone) {
        SyncOptions copy = copy();
        copy.partitionZone = zone;
        return copy;
    }

    /** Reads every file's footer, instead of those in doubt and a sample. */
    public SyncOptions checkFooters(boolean on) {
        SyncOptions copy = copy();
        copy.checkFooters = on;
        return copy;
    }

    /** The most snapshots that the mirror keeps. */
    public SyncOptions keepSnapshots(int count) {
        if (count < FEWEST_SNAPSHOTS || count > MOST_SNAPSHOTS) {
            throw BridgeErrors.usage(
                    "A mirror cannot keep " + count + " snapshots",
                    "Give --keep-snapshots a number from " + FEWEST_SNAPSHOTS + " to " + MOST_SNAPSHOTS);
        }
        SyncOptions copy = copy();
        copy.keepSnapshots = count;
        return copy;
    }

    /** How long the mirror's own files stay after they are no longer needed, so that running readers finish. */
    public SyncOptions grace(Duration period) {
        if (period.isNegative()) {
            throw BridgeErrors.usage("The grace period is negative", "Give --grace a duration such as 1h");
        }
        SyncOptions copy = copy();
        copy.grace = period;
        return copy;
    }

    /** In a tree, writes many new vectors of one leaf as a narrow file beside it, which is Firth's own extension. */
    public SyncOptions columnUpdates(boolean on) {
        SyncOptions copy = copy();
        copy.columnUpdates = on;
        return copy;
    }

    /** For a server, which must not be told to write what no engine reads. */
    public SyncOptions forEngines() {
        if (formatVersion != null && formatVersion == TreeMirror.FORMAT_VERSION) {
            throw BridgeErrors.usage(
                    "No engine reads format version 4, so it is neither served nor published",
                    "Give --format-version 2 or 3. firth sync alone makes a tree, which a server shows as version 3");
        }
        SyncOptions copy = copy();
        copy.forEngines = true;
        return copy;
    }

    /** For the view of a tree, whose settings hold wherever none is given. */
    SyncOptions asViewOf(Published tree) {
        Settings settings = tree.settings().with(this);
        SyncOptions copy = copy();
        copy.treeUuid = tree.metadata().uuid();
        copy.forEngines = false;
        copy.formatVersion = 3;
        copy.columnUpdates = false;
        copy.mend = settings.mend();
        copy.reader = settings.reader();
        copy.partitionZone = settings.partitionZone();
        copy.checkFooters = settings.checkFooters();
        copy.keepSnapshots = settings.keepSnapshots();
        copy.grace = settings.grace();
        return copy;
    }

    SyncOptions shaped(TreeList.Shape other) {
        SyncOptions copy = copy();
        copy.shape = other;
        return copy;
    }

    private SyncOptions copy() {
        try {
            return (SyncOptions) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
