package dev.firth.rows.jdbc;

import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A relation's pin, and what the engine can tell of its past. {@link Source} explains the methods that it shares. */
interface History {
    Pin pin();

    default List<String> warnings() {
        return List.of();
    }

    /** Runs before and after each read, so that an engine which cannot hold a pin can say that it has moved. */
    default void check() throws SQLException {}

    /** Whether a failure, of this or of a file, says that the pin is gone. */
    default boolean isLost(SQLException failure) {
        return false;
    }

    default @Nullable String mark() throws SQLException {
        return null;
    }

    default boolean isUnchangedSince(String mark) throws SQLException {
        return mark.equals(mark());
    }

    default @Nullable DeltaPoint delta() throws SQLException {
        return null;
    }

    default @Nullable DeltaPoint mirrored() throws SQLException {
        return null;
    }

    default @Nullable ZoneId mirroredZone() {
        return null;
    }

    /**
     * For a relation that nothing holds still.
     *
     * @param what such as "a query on Trino"
     */
    static History unpinned(String what, @Nullable String at) {
        if (at != null) {
            throw DatabaseErrors.badPin(at, what + " has no versions", "Leave the pin out");
        }
        return new Plain(
                Pin.NONE,
                List.of("Firth cannot pin " + what + ", so rows that change during the run can show as differences"));
    }

    /** A pin with no past. */
    record Plain(Pin pin, List<String> warnings) implements History {}
}
