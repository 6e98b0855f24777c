package dev.firth.rows.address;

import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import org.jspecify.annotations.Nullable;

/** Tables that a catalog knows by name. */
public interface TableNames {
    /** An address for the table as it is now, or the given one if that is no name of a table. */
    String resolve(String address, Tables tables);

    /** Null if the address is no name in the catalog. */
    @Nullable
    Sink sink(String address, WriteOptions options);
}
