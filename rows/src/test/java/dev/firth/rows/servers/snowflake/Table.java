package dev.firth.rows.servers.snowflake;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** A table with all its versions, or a view. A transaction writes in place, while others read the last version. */
final class Table {
    final String stored;
    final Instant created;
    final List<Field> fields = new ArrayList<>();
    final Set<String> grants = new TreeSet<>();
    /** The files that COPY INTO has loaded, and will skip. */
    final Set<String> loaded = new HashSet<>();

    final NavigableMap<Instant, String> versions = new TreeMap<>();
    int retentionDays = 1;
    Instant trackedSince;
    /** The session with which a temporary table ends. */
    Client owner;

    Client lockedBy;

    Table(String stored, Instant created) {
        this.stored = stored;
        this.created = created;
    }

    boolean isView() {
        return versions.isEmpty();
    }

    Field field(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(904, "42000", "SQL compilation error: invalid identifier " + name));
    }

    void commit(Duck duck, Instant now) throws SQLException {
        String version = stored + "_" + UUID.randomUUID().toString().replace("-", "");
        duck.update("CREATE TABLE " + version + " AS SELECT *, rowid AS firth_row FROM " + stored);
        versions.put(now, version);
        lockedBy = null;
    }

    void rollBack(Duck duck) throws SQLException {
        duck.update("DELETE FROM " + stored + "; INSERT INTO " + stored + " FROM " + rows(versions.lastKey()));
        lockedBy = null;
    }

    String latest(Client client) {
        return lockedBy == null || lockedBy == client ? stored : rows(versions.lastKey());
    }

    void requireKept(Instant at, Instant now) {
        if (at.isAfter(now)) {
            throw new Refusal(708, "02000", "Future data is not yet available for the table.");
        } else if (!at.isAfter(created) || at.isBefore(now.minus(Duration.ofDays(retentionDays)))) {
            throw new Refusal(707, "02000", "Time travel data is not available for the table.");
        }
    }

    String rows(Instant at) {
        return "(SELECT * EXCLUDE (firth_row) FROM " + numbered(at) + ")";
    }

    /** Old rows come with today's columns. */
    private String numbered(Instant at) {
        return "(SELECT *, 0 AS firth_row FROM " + stored + " WHERE false UNION ALL BY NAME FROM "
                + versions.floorEntry(at).getValue() + ")";
    }

    /** The net changes after one time, up to and with another. */
    String changes(Instant from, Instant to) {
        if (trackedSince == null || trackedSince.isAfter(from)) {
            throw new Refusal(
                    91_930,
                    "22000",
                    "SQL compilation error: Change tracking is not enabled or has been missing for the time range");
        }
        String half = "SELECT * EXCLUDE (firth_row), '%1$s' AS METADATA$ACTION,"
                + " firth_row IN (SELECT firth_row FROM %3$s) AS METADATA$ISUPDATE FROM (FROM %2$s EXCEPT FROM %3$s)";
        return "(" + half.formatted("DELETE", numbered(from), numbered(to)) + " UNION ALL "
                + half.formatted("INSERT", numbered(to), numbered(from)) + ")";
    }
}
