package dev.firth.server.api;

import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.History;
import dev.firth.catalog.status.Problem;
import dev.firth.catalog.status.Refresh;
import dev.firth.catalog.status.RowCounts;
import dev.firth.catalog.status.TableDetail;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.status.TableStatus;
import dev.firth.formats.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table's status, schema and history as the API spells them. */
final class TableJson {
    /** Writers do put keys among a table's properties. */
    private static final Pattern SECRET =
            Pattern.compile("(?i)secret|password|token|credential|(access|account|sse).key");

    private TableJson() {}

    static Map<String, @Nullable Object> item(TableStatus table, @Nullable Run lastRun) {
        TableLabel label = table.label();
        Freshness found = table.freshness();
        Problem error = found.error();
        return Json.object(
                "id", label.id(),
                "database", label.database(),
                "namespace", label.namespace(),
                "name", label.name(),
                "sql_name", label.sqlName(),
                "kind", table.kind(),
                "health", table.health(),
                "state", label.upkeep(),
                "location", label.location(),
                "delta_version", found.deltaVersion(),
                "lag_seconds", seconds(table.lag()),
                "checked_at", time(found.checked()),
                "refreshed_at", time(found.refreshed()),
                "error", error == null ? null : error.fields(),
                "warnings", found.warnings(),
                "last_run", lastRun == null ? null : lastRun.fields());
    }

    static Map<String, @Nullable Object> detail(TableDetail detail) {
        TableMetadata table = detail.metadata();
        return Json.object(
                "format_version", table == null ? null : table.formatVersion(),
                "metadata_location", table == null ? null : table.metadataFileLocation(),
                "columns", table == null ? List.of() : columns(table),
                "partitioning", table == null ? List.of() : partitioning(table),
                "properties", table == null ? Map.of() : properties(table),
                "rows",
                        table == null
                                ? null
                                : RowCounts.of(table.currentSnapshot()).total(),
                "data_files", total(table, SnapshotSummary.TOTAL_DATA_FILES_PROP),
                "bytes", total(table, SnapshotSummary.TOTAL_FILE_SIZE_PROP),
                "may_select", detail.maySelect(),
                "may_refresh", detail.mayRefresh(),
                "may_drop", detail.mayDrop());
    }

    static Map<String, ?> line(History.Line line) {
        Snapshot snapshot = line.snapshot();
        RowCounts rows = snapshot == null ? new RowCounts(null, null, null) : RowCounts.of(snapshot);
        return Json.object(
                "delta_version", line.deltaVersion(),
                "committed_at", time(line.committed()),
                "operation", line.operation(),
                "snapshot_id", snapshot == null ? null : Long.toString(snapshot.snapshotId()),
                "published_at", time(line.published()),
                "snapshot_operation", snapshot == null ? null : snapshot.operation(),
                "added_rows", rows.added(),
                "removed_rows", rows.removed(),
                "total_rows", rows.total(),
                "lag_seconds", seconds(line.lag()),
                "pending", line.pending());
    }

    /** The oldest first, and last the present. */
    static Map<String, ?> lag(List<Refresh> newestFirst, TableStatus present) {
        List<Map<String, ?>> points = new ArrayList<>();
        newestFirst.forEach(refresh -> points.add(0, point(refresh.ended(), refresh.lag(), refresh.failed())));
        points.add(point(Instant.now(), present.lag(), present.health() == Health.FAILING));
        return Json.object("points", points);
    }

    private static Map<String, ?> point(Instant time, @Nullable Duration lag, boolean failed) {
        return Json.object("time", time(time), "lag_seconds", seconds(lag), "failed", failed);
    }

    private static List<?> columns(TableMetadata table) {
        return table.schema().columns().stream()
                .map(column -> Json.object(
                        "id", column.fieldId(),
                        "name", column.name(),
                        "type", column.type(),
                        "required", column.isRequired(),
                        "doc", column.doc()))
                .toList();
    }

    private static List<String> partitioning(TableMetadata table) {
        List<String> parts = new ArrayList<>();
        for (PartitionField field : table.spec().fields()) {
            String column = table.schema().findColumnName(field.sourceId());
            if (!field.transform().isVoid()) {
                parts.add(field.transform().isIdentity() ? column : field.transform() + "(" + column + ")");
            }
        }
        return parts;
    }

    private static Map<String, String> properties(TableMetadata table) {
        Map<String, String> shown = new TreeMap<>(table.properties());
        shown.replaceAll((key, value) ->
                SECRET.matcher(key).find() && !key.startsWith("write.metadata.metrics.") ? "****" : value);
        return shown;
    }

    private static @Nullable Long total(@Nullable TableMetadata table, String key) {
        if (table == null) {
            return null;
        }
        return table.currentSnapshot() == null ? Long.valueOf(0) : RowCounts.number(table.currentSnapshot(), key);
    }

    private static @Nullable Instant time(@Nullable Instant time) {
        return time == null ? null : time.truncatedTo(ChronoUnit.MILLIS);
    }

    private static @Nullable Double seconds(@Nullable Duration time) {
        return time == null ? null : time.toMillis() / 1000.0;
    }
}
