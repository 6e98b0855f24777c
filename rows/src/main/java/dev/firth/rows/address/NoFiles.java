package dev.firth.rows.address;

import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.storage.Location;
import java.util.List;

/** What a choice of files reads when it matches none, as a time window does on a quiet day. */
record NoFiles(String format, Location folder) implements Source {
    @Override
    public Pin pin() {
        return new Pin("files", "");
    }

    @Override
    public List<Column> columns() {
        return List.of();
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        return List.of();
    }

    @Override
    public List<String> warnings() {
        return List.of("No file in " + folder + " matches the choice of files, so there are no rows");
    }
}
