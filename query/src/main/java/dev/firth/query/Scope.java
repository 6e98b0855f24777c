package dev.firth.query;

import dev.firth.overlay.Overlay;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** All that a query can reach: what its caller may see. A refusal is a {@code FirthException}, which ends the query. */
public interface Scope {
    /** The table of this name, at its present state. Asked once for each name in a query. */
    Table table(List<Name> name);

    /**
     * Calls {@code SYSTEM$NAME(…)}, which gives one row of one value, or {@code TABLE(INFORMATION_SCHEMA.NAME(…))}. Both
     * take only constants. {@code CURRENT_USER}, {@code CURRENT_ROLE}, {@code CURRENT_DATABASE} and {@code
     * CURRENT_SCHEMA} come here too.
     *
     * @param name in upper case, as in {@code SYSTEM$AUTO_REFRESH_STATUS} or {@code INFORMATION_SCHEMA.NAME}
     * @param arguments their texts in order, without the {@code NAME =>} before them
     */
    Rows call(String name, List<String> arguments);

    /**
     * An Iceberg table.
     *
     * @param files reaches the table's files and no others, and stays open after the query
     * @param delta of a mirror, its Delta table, whose log reaches further back than the mirror's history
     * @param overlay plans its scans
     */
    record Table(
            ObjectStore files, Location metadata, @Nullable Location delta, TableMetadata state, Overlay overlay) {}
}
