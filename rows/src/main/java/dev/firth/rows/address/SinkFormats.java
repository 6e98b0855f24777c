package dev.firth.rows.address;

import dev.firth.formats.delta.TableHead;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.Pin;
import dev.firth.rows.delta.DeltaSink;
import dev.firth.rows.delta.ViewedSink;
import dev.firth.rows.files.FileSink;
import dev.firth.rows.iceberg.IcebergSink;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells what a sink is, by what its place holds and how it is named, and opens it. */
final class SinkFormats {
    private SinkFormats() {}

    static Sink open(Place place, @Nullable String prefix, WriteOptions options, Consumer<Place> views) {
        ObjectStore store = place.store();
        Location location = place.location();
        String asked = options.format();
        if (asked != null && !Address.FORMATS.contains(asked)) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "There is no sink format " + asked,
                    "Use one of " + String.join(", ", Address.FORMATS));
        } else if (asked != null && prefix != null && !asked.equals(prefix)) {
            throw new FirthException(
                    ErrorCode.USAGE, "The sink is said to be both " + prefix + " and " + asked, "Name one format");
        } else if (TableRoot.isMetadataName(location.name())) {
            throw new FirthException(
                    ErrorCode.USAGE, location + " is one version of a table", "Give the table's root as the sink");
        }
        String named = prefix == null ? asked : prefix;
        String table = store.stat(location) != null
                ? null
                : SourceFormats.isDelta(store, location)
                        ? "delta"
                        : TableRoot.newest(store, location) != null ? "iceberg" : null;
        if ("delta".equals(table) && "iceberg".equals(named) && isTree(store, location)) {
            // A commit to a tree table is the same from either side.
            return ViewedSink.of(DeltaSink.open(store, location, options), version -> {
                views.accept(place);
                return new Pin("version", Long.toString(version));
            });
        } else if (table != null && named != null && !table.equals(named)) {
            throw new FirthException(
                    ErrorCode.WRONG_FORMAT,
                    location + " is a table of the format " + table + ", and cannot be written as " + named,
                    "Leave the format out, or write to another place");
        }
        String format = table != null ? table : named != null ? named : PlainFiles.formatAt(store, location);
        if (format == null) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "Nothing tells the format of " + location,
                    "Give --sink-format " + String.join("|", Address.FORMATS));
        } else if (table == null) {
            TableTraces.requireNoneAboveSink(store, location);
        }
        return switch (format) {
            case "delta" -> DeltaSink.open(store, location, options);
            case "iceberg" -> IcebergSink.open(store, location, options);
            default -> FileSink.open(store, location, options.as(format));
        };
    }

    private static boolean isTree(ObjectStore store, Location table) {
        TableHead head = TableHead.latest(store, table);
        return head != null && head.state().isTree();
    }
}
