package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Fingerprint;
import dev.firth.overlay.Plan;
import dev.firth.overlay.Scan;
import dev.firth.server.http.Refusal;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequestParser;
import org.jspecify.annotations.Nullable;

/**
 * A page of a scan, pinned to a snapshot and a schema. Its text is a plan's ID or a plan task, and lets any server plan
 * that page. It needs no signature, since it says only what its holder could ask for anyway.
 *
 * @param state tells the snapshot from that of another table, or of a mirror made again, with the same ID
 * @param request the JSON of what the client asked, with its snapshot filled in
 */
record PlanTicket(String state, String request, Scan scan, long from) {
    private static final int LONGEST_REQUEST = 1 << 20;

    static PlanTicket of(TableMetadata table, PlanTableScanRequest asked) {
        if (asked.startSnapshotId() != null) {
            throw Refusal.badRequest(
                    "Firth plans no incremental scans. Plan this one on the client, or give a snapshot-id");
        }
        Snapshot snapshot = asked.snapshotId() == null ? table.currentSnapshot() : table.snapshot(asked.snapshotId());
        if (snapshot == null && asked.snapshotId() != null) {
            throw Refusal.badRequest("The table has no snapshot " + asked.snapshotId() + ". It may have expired");
        }
        Schema schema = asked.useSnapshotSchema() && snapshot != null && snapshot.schemaId() != null
                ? table.schemasById().get(snapshot.schemaId())
                : table.schema();
        if (schema == null) {
            throw Refusal.badRequest("The table no longer has that snapshot's schema. Leave use-snapshot-schema out");
        }
        return of(table, asked, snapshot, schema);
    }

    /** {@code missing} is the type of the error for a text that is no ticket of this table's any more. */
    static PlanTicket parse(TableMetadata table, String text, String missing) {
        String[] parts = text.split("\\.", 4);
        Refusal unknown =
                new Refusal(404, missing, "The table has no such plan, or its snapshot has expired. Plan again");
        try {
            PlanTableScanRequest asked = PlanTableScanRequestParser.fromJson(
                    new String(Base64.getUrlDecoder().decode(parts[3]), UTF_8));
            Snapshot snapshot = asked.snapshotId() == null ? null : table.snapshot(asked.snapshotId());
            Schema schema = table.schemasById().get(Integer.parseInt(parts[1]));
            long from = Long.parseLong(parts[2]);
            if (schema == null || from < 0 || !parts[0].equals(state(table, snapshot))) {
                throw unknown;
            }
            return of(table, asked, snapshot, schema).at(from);
        } catch (RuntimeException malformed) {
            throw unknown;
        }
    }

    private static PlanTicket of(
            TableMetadata table, PlanTableScanRequest asked, @Nullable Snapshot snapshot, Schema schema) {
        // The selected columns change no file, and may include those that a reader adds, such as _pos.
        String request = PlanTableScanRequestParser.toJson(PlanTableScanRequest.builder()
                .withSnapshotId(snapshot == null ? null : snapshot.snapshotId())
                .withFilter(asked.filter())
                .withCaseSensitive(asked.caseSensitive())
                .withStatsFields(asked.statsFields())
                .build());
        if (request.length() > LONGEST_REQUEST) {
            throw new Refusal(
                    413, "BadRequestException", "The filter is longer than " + LONGEST_REQUEST + " characters");
        }
        PlanColumns columns = new PlanColumns(schema, asked.caseSensitive());
        Set<Integer> stats = new HashSet<>();
        for (String name : Objects.requireNonNullElse(asked.statsFields(), List.<String>of())) {
            stats.add(columns.find(name).fieldId());
        }
        Scan scan = new Scan(snapshot, schema, columns.typed(asked.filter()), asked.caseSensitive(), stats);
        return new PlanTicket(state(table, snapshot), request, scan, Plan.START);
    }

    private static String state(TableMetadata table, @Nullable Snapshot snapshot) {
        return Fingerprint.of(table.uuid()
                + (snapshot == null ? "" : " " + snapshot.timestampMillis() + " " + snapshot.manifestListLocation()));
    }

    PlanTicket at(long position) {
        return new PlanTicket(state, request, scan, position);
    }

    String text() {
        return state + "." + scan.schema().schemaId() + "." + from + "."
                + Base64.getUrlEncoder().withoutPadding().encodeToString(request.getBytes(UTF_8));
    }
}
