package dev.firth.formats.delta;

import java.util.Map;
import java.util.function.Consumer;

/** What turns one version's list of files into another's. */
public interface FileChanges {
    /** The winning actions on each path that changes. */
    Map<FileKey, FileAction> actions();

    /** An upper limit on the number of files that {@link #forEachAdd} passes. */
    long addsAtMost();

    /** Streams the winning adds from storage, on the caller's thread. It may be called again. */
    void forEachAdd(Consumer<AddFile> action);
}
