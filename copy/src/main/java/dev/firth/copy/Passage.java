package dev.firth.copy;

import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import java.util.List;

/** The way of a copy's flows into its load. */
interface Passage {
    /** Gives the load all that it needs for its commit. */
    void run(LoadPlan plan, Load load);

    /** With the rejected ones. */
    long rowsRead();

    /** How many rows the load was given. */
    long rowsPassed();

    /** Beyond those of the source and the sink. */
    default List<String> warnings() {
        return List.of();
    }
}
