package dev.firth.rows.address;

import dev.firth.rows.BadRow;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Recipe;
import dev.firth.rows.lake.DeltaSource;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.text.Surveyed;
import dev.firth.storage.Location;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How another process opens a source at the same pin.
 *
 * @param connection the one whose store holds it, if any
 * @param format null where it is detected
 * @param text what spares CSV and JSON a second survey
 */
public record Reopening(
        @Nullable String connection,
        Location location,
        @Nullable String format,
        ReadOptions options,
        @Nullable Surveyed text)
        implements Recipe {
    static Reopening of(Source source, Address address, Location location, ReadOptions options) {
        if (source instanceof IcebergSource iceberg) {
            // A pin by snapshot would read with that snapshot's schema, which may be older than the table's.
            return new Reopening(address.connection(), iceberg.metadataFile(), "iceberg", options, null);
        }
        return source instanceof DeltaSource
                ? new Reopening(
                        address.connection(),
                        location,
                        "delta",
                        options.pinnedAt(source.pin().value()),
                        null)
                : new Reopening(address.connection(), location, address.format(), options, Surveyed.of(source));
    }

    @Override
    public Source open(Attempt attempt) {
        return attempt.tables().open(this);
    }

    public Reopening rejectingTo(Consumer<BadRow> consumer) {
        return new Reopening(connection, location, format, options.rejectingTo(consumer), text);
    }
}
