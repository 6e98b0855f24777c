package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.sink.SharedSink;
import java.util.List;

/** A copy's flows as a source, so that a cluster can share them out and prove that all its machines plan alike. */
record Flows(Source source, SharedSink sink, Plan plan, List<Feed.Flow> all) implements Source {
    @Override
    public String format() {
        return source.format();
    }

    @Override
    public Pin pin() {
        return source.pin();
    }

    @Override
    public List<Column> columns() {
        return plan.read;
    }

    @Override
    public String definition() {
        return source.definition() + " " + plan.read + " " + plan.schemas.lanes;
    }

    /** Each is a {@link Feed.Flow}, with all the columns. */
    @Override
    public List<Part> parts(List<Column> wanted) {
        return List.copyOf(all);
    }
}
