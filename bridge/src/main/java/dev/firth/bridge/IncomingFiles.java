package dev.firth.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.delta.PartitionValues;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.delta.StatsColumns;
import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.iceberg.FileMetrics;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Describes a client's new data files as Delta's. Each footer is read and held to the checks of a sync, since a file that
 * the view refused after the commit would shut out every reader on the Iceberg side. Safe for many threads.
 */
final class IncomingFiles {
    /** @param keepsRowIds whether some of its rows come from other files, and have kept their IDs */
    record Incoming(FileEntry entry, long rows, boolean keepsRowIds) {}

    private final ObjectStore store;
    private final Attempt attempt;
    private final Layout layout;
    private final Location table;
    private final StatsColumns columns;
    private final FooterStats stats;
    private final ValueCheck values;

    /** @param layout as the commit leaves it, with the definition */
    IncomingFiles(Attempt attempt, Layout layout, TableDefinition definition) {
        this.table = layout.state().table();
        this.store = Storage.confine(attempt.source(), table);
        this.attempt = attempt;
        this.layout = layout;
        this.columns = layout.statsColumns();
        this.stats = new FooterStats(layout, definition);
        this.values = new ValueCheck(layout, definition);
    }

    Incoming take(DataFile file, long version) {
        Location location = Location.parse(file.location());
        requirePlain(file, location);
        ParquetFile footer = open(file, location);
        Map<String, @Nullable String> partitionValues = new LinkedHashMap<>();
        for (Column column : layout.partitionColumns()) {
            Object value = file.partition().get(partitionValues.size(), Object.class);
            values.requireFit(location, column, value);
            partitionValues.put(column.physicalName(), text(location, column, value));
        }
        String json = stats.of(footer, Objects.requireNonNullElse(file.nanValueCounts(), Map.of()));
        requireReadAlike(
                footer,
                new AddFile(
                        location,
                        partitionValues,
                        footer.size(),
                        ByteBuffer.wrap(json.getBytes(UTF_8)),
                        null,
                        -1,
                        -1,
                        version,
                        false));
        requireKnownIds(location, footer.root());
        values.requireFit(footer);
        int rowIds = footer.root().indexOfId(MetadataColumns.ROW_ID.fieldId());
        return new Incoming(
                FileEntry.of(table, location, partitionValues, footer.size(), System.currentTimeMillis(), json)
                        .withRowIds(Objects.requireNonNullElse(file.firstRowId(), -1L), version),
                footer.rowCount(),
                rowIds >= 0
                        && footer.root().children().get(rowIds).shape() == FileField.Shape.PRIMITIVE
                        && footer.statistics(footer.root().children().get(rowIds))
                                        .valuesAtMost()
                                > 0);
    }

    private void requirePlain(DataFile file, Location location) {
        if (file.format() != FileFormat.PARQUET) {
            throw ViewErrors.unsupported(
                    "adds a file of the format " + file.format() + ", and Delta holds only Parquet", "Write Parquet");
        } else if (!location.isWithin(table)
                || location.isWithin(attempt.files().root())
                // Such folders have their own cleanup, as those of logs and mirrors do.
                || location.below(table).matches("(?s)[_.].*")) {
            throw ViewErrors.misplaced(location, table);
        } else if (FileInspector.hasCuttingCharacter(location.key())) {
            throw ViewErrors.misread(
                    new Finding(Check.PATH, location, "", ""), layout.state().mapping());
        } else if (file.specId() != layout.spec().specId()) {
            throw ViewErrors.unsupported(
                    "adds " + location + " under another partition spec than the table's",
                    "Write with the present one");
        }
    }

    private ParquetFile open(DataFile file, Location location) {
        ParquetFile footer;
        try {
            footer = ParquetFile.open(store, location, file.fileSizeInBytes());
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND
                    ? ViewErrors.invalid("adds " + location + ", which does not exist", e)
                    : e;
        }
        if (footer.size() != file.fileSizeInBytes() || footer.rowCount() != file.recordCount()) {
            throw ViewErrors.invalid("gives " + location + " another size or count of rows than it has");
        }
        return footer;
    }

    private void requireReadAlike(ParquetFile footer, AddFile add) {
        Settings settings = attempt.settings();
        StatsTranslator translator = new StatsTranslator(columns, new FileMetrics());
        translator.translate(add, -1, id -> false);
        Partition partition = new PartitionParser(layout, ZoneOffset.UTC, attempt.notes()).parse(add);
        WriterCalendar calendar = WriterCalendar.of(footer, settings.zoneOrUtc());
        for (Finding finding :
                new FooterCheck(layout, settings.reader(), footer, partition, calendar, translator).findings()) {
            if (finding.check().binds(settings.reader())) {
                throw ViewErrors.misread(finding, layout.state().mapping());
            }
        }
    }

    /** A column that is added later would find its values. */
    private void requireKnownIds(Location file, FileField parent) {
        for (FileField field : parent.children()) {
            Integer id = field.id();
            if (id != null && id > layout.state().maxColumnId() && id <= FieldNames.LAST_ORDINARY_ID) {
                throw ViewErrors.invalid("adds " + file + ", whose field " + field.name() + " has the ID " + id
                        + ", which the table never gave");
            }
            requireKnownIds(file, field);
        }
    }

    /** Refuses a value that Delta's readers would not get back from its text. */
    private static @Nullable String text(Location file, Column column, @Nullable Object value) {
        Object plain = PrimitiveTypes.plain(column.type(), value);
        String text = PartitionValues.text(plain);
        boolean isTime =
                column.type().typeId() == Type.TypeID.DATE || column.type().typeId() == Type.TypeID.TIMESTAMP;
        if (value != null && isTime) {
            LocalDate day = value instanceof Integer days
                    ? LocalDate.ofEpochDay(days)
                    : DateTimeUtil.timestampFromMicros((Long) value).toLocalDate();
            if (!PartitionValues.isSpelledAlike(day)) {
                throw ViewErrors.badValue(file, column.path(), "has a partition value outside the years 1 to 9999");
            }
        }
        if (!Objects.equals(
                value, new PartitionText(ZoneOffset.UTC, warning -> {}).parse(column.path(), column.type(), text))) {
            throw ViewErrors.badValue(
                    file, column.path(), "has a partition value that is empty or not UTF-8, which Delta cannot hold");
        }
        return text;
    }
}
