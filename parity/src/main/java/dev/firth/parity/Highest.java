package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.SharedParts;
import dev.firth.rows.cluster.Work;
import dev.firth.rows.filter.Filters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the highest value of the one column of some parts. */
record Highest(SharedParts parts) implements Work<Share, Latest> {
    /** As {@link Filters#latest}, on the cluster if there is one. */
    static Latest of(Tables tables, Source source, Column column, @Nullable Condition filter) {
        Cluster cluster = tables.cluster();
        SharedParts.Listing listing = SharedParts.list(tables, source, List.of(column), filter, false);
        if (cluster == null || listing == null) {
            return Filters.latest(source, column, filter);
        }
        Latest[] highest = {new Latest(null, 0)};
        cluster.run(
                new Highest(listing.shared()),
                listing.shares(cluster.tasks()),
                (found, task) -> highest[0] = Filters.higher(highest[0], found));
        return highest[0];
    }

    @Override
    public Latest run(Share share, Attempt attempt) {
        Latest[] highest = {new Latest(null, 0)};
        share.forEach(
                parts.parts(attempt),
                (piece, part) -> piece.read(batch -> {
                    highest[0] = Filters.raise(highest[0], batch);
                    attempt.progress(0);
                    return true;
                }));
        return highest[0];
    }
}
