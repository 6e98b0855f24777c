package dev.firth.rows;

import dev.firth.formats.Fingerprint;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;

/** Plain files as they were listed. They have no versions, so the most that can be done is to notice a change. */
public final class FileSet {
    private final ObjectStore store;
    private final String fingerprint;

    public FileSet(ObjectStore store, List<ObjectInfo> files) {
        this.store = store;
        StringBuilder listing = new StringBuilder();
        for (ObjectInfo file : files) {
            listing.append(describe(file)).append('\n');
        }
        this.fingerprint = Fingerprint.of(listing).replace("-", "");
    }

    /** A text that changes when the file is replaced. */
    public static String describe(ObjectInfo file) {
        return file.size() + " " + file.modifiedMillis() + " " + file.location();
    }

    public Pin pin() {
        return new Pin("files", fingerprint.substring(0, 12));
    }

    public String mark() {
        return fingerprint;
    }

    /** For the end of each read. Times count to the second, which is all that some stores give for a single object. */
    public void requireUnchanged(ObjectInfo listed) {
        ObjectInfo now = store.stat(listed.location());
        long unit = listed.location().isLocal() ? 1 : 1000;
        if (now == null
                || now.size() != listed.size()
                || Math.abs(now.modifiedMillis() - listed.modifiedMillis()) >= unit) {
            throw new FirthException(
                    ErrorCode.SOURCE_CHANGED,
                    listed.location() + " changed while it was read",
                    "Run again once its writer has finished");
        }
    }
}
