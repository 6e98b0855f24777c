package dev.firth.formats.iceberg;

/**
 * A manifest entry's place in history. Nothing is left for readers to inherit.
 *
 * @param snapshotId the snapshot that added the file, or that deleted it
 * @param dataSequence the age of its rows: a delete applies to data that is no newer
 * @param fileSequence the sequence number of the snapshot that added the file
 */
public record Tracking(Status status, long snapshotId, long dataSequence, long fileSequence) {
    /** What the manifest's own snapshot did with the file. */
    public enum Status {
        EXISTING(0),
        ADDED(1),
        DELETED(2);

        final int code;

        Status(int code) {
            this.code = code;
        }

        static Status of(int code) {
            return switch (code) {
                case 0 -> EXISTING;
                case 1 -> ADDED;
                case 2 -> DELETED;
                default -> throw new IllegalArgumentException("Unknown status " + code);
            };
        }
    }

    public boolean isLive() {
        return status != Status.DELETED;
    }

    /** As a later snapshot carries the file on. */
    public Tracking existing() {
        return new Tracking(Status.EXISTING, snapshotId, dataSequence, fileSequence);
    }

    public Tracking deletedBy(long snapshot) {
        return new Tracking(Status.DELETED, snapshot, dataSequence, fileSequence);
    }
}
