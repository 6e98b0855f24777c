package dev.firth.parity;

import dev.firth.rows.Batch;
import java.security.MessageDigest;

/** The hash that SQL can compute too: MD5 of the canonical encoding. */
final class Md5Hasher extends RowHasher {
    private final MessageDigest md5 = Digests.md5();
    private final Encoder encoder = new Encoder();

    Md5Hasher(Projection projection) {
        super(projection);
    }

    @Override
    void fill(Batch batch, boolean whole) {
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row) && whole) {
                encode(batch, row, encoder);
                byte[] digest = digest();
                hashes[row] = Digests.hash(digest);
                buckets[row] = Digests.bucket(digest);
            }
            if (batch.shows(row) && !projection.key().isEmpty()) {
                encoder.clear();
                for (int column : projection.key()) {
                    encoder.write(
                            projection.cells().get(column), batch.vectors().get(column), row);
                }
                buckets[row] = Digests.bucket(digest());
            }
        }
    }

    private byte[] digest() {
        md5.update(encoder.array(), 0, encoder.size());
        return md5.digest();
    }
}
