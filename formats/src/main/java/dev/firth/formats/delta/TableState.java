package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Everything about a table at one version except its files. */
public final class TableState {
    /** How a column is found in a file. */
    public enum Mapping {
        NONE,
        NAME,
        ID
    }

    /** The property in which a tree table keeps those that were set on its Iceberg side. */
    public static final String ICEBERG_PROPERTIES = "firth.iceberg.properties";

    private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    private final Location table;
    private final long version;
    private final Protocol protocol;
    private final TableMetadata metadata;
    private final long rowIdHighWaterMark;

    TableState(Location table, long version, Protocol protocol, TableMetadata metadata, long rowIdHighWaterMark) {
        this.table = table;
        this.version = version;
        this.protocol = protocol;
        this.metadata = metadata;
        this.rowIdHighWaterMark = rowIdHighWaterMark;
    }

    /** Reads what {@link #toJson} wrote. */
    public static TableState parse(Location table, long version, String json) throws IOException {
        Fields state = new Fields("state", Json.parseObject(json));
        try {
            return new TableState(
                    table,
                    version,
                    Protocol.parse(state.object("protocol")),
                    TableMetadata.parse(state.object("metaData")),
                    state.number("rowIdHighWaterMark"));
        } catch (MalformedAction e) {
            throw new IOException(e.problem(), e);
        }
    }

    /** Enough to go on from this version with commits alone, without reading a checkpoint again. */
    public String toJson() {
        return Json.write(Json.object(
                "protocol", protocol.toAction(),
                "metaData", metadata.toAction(),
                "rowIdHighWaterMark", rowIdHighWaterMark));
    }

    /** The state after the commits that follow this one. */
    public TableState after(CommitRange commits) {
        Header header = commits.header();
        return new TableState(
                table,
                commits.lastVersion(),
                header.protocol == null ? protocol : header.protocol,
                header.metadata == null ? metadata : header.metadata,
                Math.max(rowIdHighWaterMark, header.rowIdHighWaterMark));
    }

    /** Refuses a protocol or a file format that Firth cannot read. */
    public void requireReadable() {
        FirthException refusal = protocol.refusal(table, version);
        if (refusal != null) {
            throw refusal;
        }
        if (!metadata.provider().equalsIgnoreCase("parquet")) {
            throw DeltaErrors.unsupported(
                    table, version, "stores its data as " + metadata.provider(), "Only Parquet tables can be read");
        } else if (isTree()) {
            TreeSettings.of(this);
        }
    }

    /** Whether it has the feature that lists files in a metadata tree. {@link TreeSettings#of} then tells how. */
    public boolean isTree() {
        return protocol.supports(TableFeature.ADAPTIVE_METADATA);
    }

    String setting(String name, String absent) {
        return metadata.settings().getOrDefault(name, absent);
    }

    public Location table() {
        return table;
    }

    public long version() {
        return version;
    }

    public String tableId() {
        return metadata.id();
    }

    public Protocol protocol() {
        return protocol;
    }

    /** The property counts only if the protocol supports the feature. */
    public Mapping mapping() {
        if (!protocol.supports(TableFeature.COLUMN_MAPPING)) {
            return Mapping.NONE;
        }
        String mode = metadata.settings().getOrDefault(TableMetadata.MAPPING_MODE, "none");
        try {
            return Mapping.valueOf(mode.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw DeltaErrors.stateInvalid(table, version, "it has the unknown column mapping mode " + mode);
        }
    }

    /** The highest column mapping ID ever given, or 0. */
    public long maxColumnId() {
        try {
            return Long.parseLong(metadata.settings().getOrDefault(TableMetadata.MAX_COLUMN_ID, "0"));
        } catch (NumberFormatException e) {
            throw DeltaErrors.stateInvalid(table, version, "its delta.columnMapping.maxColumnId is not a number");
        }
    }

    /** Parses the schema. */
    public List<DeltaField> columns() {
        try {
            return SchemaParser.parse(metadata.schemaString(), mapping() != Mapping.NONE);
        } catch (MalformedAction e) {
            throw DeltaErrors.stateInvalid(table, version, e.problem());
        }
    }

    /** The logical names of the partition columns. */
    public List<String> partitionColumns() {
        return metadata.partitionColumns();
    }

    /** The positions of the partition columns among {@code columns}. */
    public List<Integer> partitionPositions(List<DeltaField> columns) {
        List<Integer> positions = new ArrayList<>();
        for (String name : partitionColumns()) {
            int position = 0;
            while (position < columns.size() && !columns.get(position).name().equalsIgnoreCase(name)) {
                position++;
            }
            if (position == columns.size() || positions.contains(position)) {
                throw DeltaErrors.stateInvalid(
                        table, version, "its partition column " + name + " is unknown or repeated");
            }
            positions.add(position);
        }
        return positions;
    }

    /** Whether the schema, the partitioning and the settings are those of the other state. */
    public boolean hasSameDefinition(TableState other) {
        return Objects.equals(protocol, other.protocol) && Objects.equals(metadata, other.metadata);
    }

    public boolean tracksRows() {
        return protocol.supports(TableFeature.ROW_TRACKING) && metadata.isOn(TableMetadata.ROW_TRACKING);
    }

    /** The highest row ID given, or -1. */
    public long rowIdHighWaterMark() {
        return rowIdHighWaterMark;
    }

    /** The hidden column in which rewritten rows keep their IDs. */
    public @Nullable String rowIdColumn() {
        return metadata.settings().get(TableMetadata.ROW_ID_COLUMN);
    }

    /** The hidden column in which rewritten rows keep the version that last changed them. */
    public @Nullable String rowVersionColumn() {
        return metadata.settings().get(TableMetadata.ROW_VERSION_COLUMN);
    }

    public @Nullable String icebergProperties() {
        return metadata.settings().get(ICEBERG_PROPERTIES);
    }

    public boolean hasChangeFeed() {
        return metadata.isOn(TableMetadata.CHANGE_FEED);
    }

    /** Whether this version's time is the one inside its commit, and not that of the commit's file. */
    public boolean isTimedBy(CommitInfo commit) {
        return commit.inCommitTimestamp() >= 0
                && protocol.supports(TableFeature.IN_COMMIT_TIMESTAMP)
                && metadata.isOn(TableMetadata.COMMIT_TIMESTAMPS);
    }

    /** How long VACUUM leaves a removed file in place. */
    public Duration fileRetention() {
        return interval(metadata.settings().getOrDefault(TableMetadata.FILE_RETENTION, ""), DEFAULT_RETENTION);
    }

    /** A property's value such as {@code interval 30 days}. */
    static Duration interval(String interval, Duration otherwise) {
        Matcher part = Pattern.compile("(\\d{1,9})\\s*(week|day|hour|minute|second|millisecond)")
                .matcher(interval.toLowerCase(Locale.ROOT));
        Duration total = null;
        while (part.find()) {
            long count = Long.parseLong(part.group(1));
            Duration length = switch (part.group(2)) {
                case "week" -> Duration.ofDays(7 * count);
                case "day" -> Duration.ofDays(count);
                case "hour" -> Duration.ofHours(count);
                case "minute" -> Duration.ofMinutes(count);
                case "second" -> Duration.ofSeconds(count);
                default -> Duration.ofMillis(count);
            };
            total = total == null ? length : total.plus(length);
        }
        return total == null ? otherwise : total;
    }
}
