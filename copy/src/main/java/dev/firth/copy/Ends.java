package dev.firth.copy;

import dev.firth.rows.Source;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** A copy's open source and sink, with their addresses. */
record Ends(String from, Source source, String to, WriteOptions write, Sink sink) {
    /** Where the source's files are, if it has any. */
    @Nullable
    Location folder(Tables tables) {
        Place place = tables.place(from);
        return place == null ? null : place.location();
    }
}
