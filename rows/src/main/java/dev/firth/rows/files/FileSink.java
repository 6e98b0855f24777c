package dev.firth.rows.files;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.FileChoice;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One file, or a folder of files, as a sink. */
public final class FileSink implements SharedSink {
    private static final long USUAL_FILE_BYTES = 256L << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final WriteOptions options;
    private final SinkSettings settings;
    private final SinkPlace place;
    private final @Nullable TextStyle style;
    private final String codec;
    private final SinkContent content;
    private final Duration patience;
    private List<Column> written = List.of();

    private record Listed(Location location, WriteOptions options, SinkContent.Known content) implements Twin {
        @Override
        public SharedSink open(ObjectStore store) {
            return new FileSink(store, location, options, PATIENCE, content);
        }
    }

    FileSink(ObjectStore store, Location location, WriteOptions options, Duration patience) {
        this(store, location, options, patience, null);
    }

    private FileSink(
            ObjectStore store,
            Location location,
            WriteOptions options,
            Duration patience,
            SinkContent.@Nullable Known known) {
        this.options = options;
        this.patience = patience;
        settings = new SinkSettings(Objects.requireNonNull(options.format()), options.settings());
        place = SinkPlace.of(store, location, settings, options);
        boolean parquet = place.format().equals("parquet");
        style = parquet ? null : TextStyle.of(settings, place.extension(), place.named());
        codec = parquet ? settings.choice("compression", "snappy", "none", "snappy", "gzip", "zstd") : "none";
        content = known == null ? new SinkContent(place, style) : new SinkContent(place, style, known);
    }

    /** The options name the format. */
    public static Sink open(ObjectStore store, Location place, WriteOptions options) {
        return new FileSink(store, place, options, PATIENCE);
    }

    @Override
    public String format() {
        return place.format();
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        if (content.stored().isEmpty() || !content.knowsNames()) {
            return null;
        }
        List<SinkColumn> columns = new ArrayList<>();
        content.stored().forEach(column -> columns.add(held(column, false)));
        for (Column partition : content.partitions()) {
            columns.removeIf(column -> column.name().equals(partition.name()));
            columns.add(held(partition, true));
        }
        return columns;
    }

    /** The data files that are the sink's own, which a replace would delete. */
    public List<Location> files() {
        return content.files().values().stream().map(ObjectInfo::location).toList();
    }

    @Override
    public boolean hasRows() {
        return content.hasRows();
    }

    @Override
    public SinkColumn define(Column column) {
        // Text has no types, so its columns are defined anew for each append.
        boolean partition = options.partitionBy().stream().anyMatch(column.name()::equalsIgnoreCase)
                || (style != null
                        && options.partitionBy().isEmpty()
                        && !content.files().isEmpty()
                        && PartitionFolders.of(content.files().firstKey()).containsKey(column.name()));
        return held(
                style == null ? new Column(column.name(), forParquet(column.name(), column.type())) : column,
                partition);
    }

    @Override
    public boolean holdsAnyNumber() {
        return style != null;
    }

    @Override
    public Set<Action> actions() {
        return Set.of(Action.APPEND);
    }

    @Override
    public @Nullable String cursor(String stream) {
        return content.cursors().get(stream);
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        FileShape shape = shape(plan);
        encoding(shape, style, column -> {}, null);
        boolean keeps = plan.start() == Start.KEEP;
        String kind = format() + " with the compression " + (style == null ? codec : style.compression());
        if (place.single()) {
            String verb = content.files().isEmpty() ? "Create " : keeps ? "Append to " : "Replace ";
            return List.of(verb + place.location() + " in one step, as " + kind);
        }
        List<String> steps = new ArrayList<>();
        steps.add("Stage parts in " + place.ledger().folder() + ", as " + kind);
        if (!shape.partitions().isEmpty()) {
            steps.add("Partition them by "
                    + shape.partitions().stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        steps.add("Commit their manifest, and publish them in " + place.location());
        if (!keeps && !content.files().isEmpty()) {
            steps.add("Delete the data files that are there, of which there are "
                    + content.files().size());
        }
        return steps;
    }

    @Override
    public void recover(Consumer<String> warnings) {
        if (!content.head().isSettled()) {
            new Publisher(place.ledger(), patience).settle(warnings);
        }
    }

    /** A load that also takes files which were written elsewhere. */
    public interface Adopting extends SharedLoad {
        /** The file is as {@link #adoption} says, with the plan's columns. The load may move it. */
        void adopt(Path file, long rows) throws IOException;
    }

    /** What files that are written elsewhere have to be like, besides what {@link #readBack} says. */
    public record Adoption(boolean single, String compression, String rowEnd) {}

    /** Null if the load has to arrange the rows itself, or spell them in a way that only it knows. */
    public @Nullable Adoption adoption(LoadPlan plan) {
        FileShape shape = shape(plan);
        CsvStyle csv = style == null ? null : style.csv();
        boolean plain = shape.stored().equals(SinkColumn.columns(plan.columns()))
                && shape.partitions().isEmpty()
                && settings.mostRows() == 0
                && !(place.single()
                        && plan.start() == Start.KEEP
                        && !content.files().isEmpty())
                && (style == null || !(style.array() || style.bom()))
                && (csv == null || !(csv.guarded() || csv.quoteAll()));
        return plain
                ? new Adoption(
                        place.single(),
                        style == null ? codec : style.compression().toString(),
                        csv == null ? "\n" : csv.rowEnd())
                : null;
    }

    @Override
    public Adopting begin(LoadPlan plan) {
        FileShape shape = shape(plan);
        written = shape.stored();
        Set<String> warnings = new ConcurrentSkipListSet<>();
        Publisher publisher = new Publisher(place.ledger(), patience);
        SinkContent base = content;
        if (!content.head().isSettled()) {
            publisher.settle(warnings::add);
            base = new SinkContent(place, style);
        }
        if (plan.start() != Start.KEEP && !content.others().isEmpty()) {
            warnings.add("Files that are not the sink's stay in " + place.location() + ", such as "
                    + content.others().get(0));
        }
        ObjectInfo sample = style != null && plan.start() == Start.KEEP ? base.sample() : null;
        DataFiles.Layout layout = layout(shape, sample, warnings);
        String extension =
                place.extension() + (style == null ? "" : style.compression().extension());
        Committer committer = new Committer(place, publisher, plan, shape, content, base.files(), extension);
        return new FileLoad(place, layout, shape, sample, committer, warnings);
    }

    @Override
    public @Nullable String needsOneWriter() {
        return place.single() ? "the sink is one file" : options.merge() ? MERGES : null;
    }

    @Override
    public Twin twin() {
        return new Listed(place.location(), options, content.known());
    }

    @Override
    public LoadShare join(LoadPlan plan, SharedLoad.Terms given, long memory) {
        FileShare.Terms terms = (FileShare.Terms) given;
        FileShape shape = shape(plan);
        Set<String> warnings = new ConcurrentSkipListSet<>();
        return new FileShare(place, layout(shape, terms.sample(), warnings), shape, warnings, terms.load(), memory);
    }

    @Override
    public ReadOptions readBack() {
        // Parts with a name of their own share the folder with others.
        FileChoice own = place.prefix() == null
                ? FileChoice.ALL
                : FileChoice.ALL.listing(null, new TreeSet<>(place.list().data().keySet()));
        if (style == null) {
            return ReadOptions.DEFAULTS.choosing(own);
        }
        Map<String, String> text = new TreeMap<>(readOptions(style).text());
        List<Column> named = style.csv() == null || style.csv().header()
                ? List.of()
                : written.isEmpty() ? content.stored() : written;
        if (!named.isEmpty()) {
            text.put("columns", named.stream().map(Column::name).collect(Collectors.joining(",")));
        }
        return new ReadOptions(null, null, null, text, ReadOptions.DEFAULTS.textFlag()).choosing(own);
    }

    static ReadOptions readOptions(TextStyle style) {
        return new ReadOptions(null, null, null, style.readOptions(), ReadOptions.DEFAULTS.textFlag());
    }

    private DataFiles.Layout layout(FileShape shape, @Nullable ObjectInfo sample, Set<String> warnings) {
        TextStyle own = style;
        EarlierText earlier = null;
        if (own != null && sample != null) {
            boolean alike =
                    place.single() || TextCompression.ofName(sample.location().name()) == own.compression();
            own = alike && !settings.has("row-delimiter")
                    ? new EarlierText(place.store(), sample.location(), own).adopted()
                    : own;
            earlier = place.single() ? new EarlierText(place.store(), sample.location(), own) : null;
        }
        AtomicBoolean warned = new AtomicBoolean();
        Consumer<String> formulas = column -> {
            if (!warned.getAndSet(true)) {
                warnings.add("A text in " + column + " starts like a formula, which a spreadsheet would run. "
                        + "For a file that people open, give the sink the setting formulas=escape");
            }
        };
        long fileBytes = options.fileBytes() > 0
                ? options.fileBytes()
                : place.single() || options.merge() ? Long.MAX_VALUE : USUAL_FILE_BYTES;
        return new DataFiles.Layout(
                encoding(shape, own, formulas, earlier),
                shape.columns(),
                shape.stored().size(),
                shape.partitions().isEmpty() ? null : shape::partition,
                fileBytes,
                place.single() || options.merge(),
                settings.mostRows());
    }

    private SinkColumn held(Column column, boolean partition) {
        SinkColumn.Limit limit = partition
                ? PartitionFolders.limit(column)
                : style == null ? ValueLimits.parquet(column.type()) : style.limit(column.type());
        // NULL is no document, and would read back as JSON's null.
        boolean required = style != null && column.name().equals(style.document());
        return new SinkColumn(column.name(), column.type(), required, false, limit);
    }

    private BatchEncoder.Format encoding(
            FileShape shape, @Nullable TextStyle text, Consumer<String> formulas, @Nullable EarlierText earlier) {
        return text == null
                ? new ParquetFormat(shape.stored().stream().map(StoredField::of).toList(), codec)
                : new TextFormat(text, shape.stored(), formulas, earlier);
    }

    private FileShape shape(LoadPlan plan) {
        boolean keeps = plan.start() == Start.KEEP;
        if (plan.script() != null || !plan.onlyAppends()) {
            throw FileErrors.usage(
                    "Files take no script, and their rows cannot be updated or deleted",
                    "Append or overwrite, or write to a Delta or Iceberg table");
        } else if (keeps && place.single() && style == null && content.hasRows()) {
            throw FileErrors.usage(
                    "The Parquet file " + place.location() + " cannot be appended to",
                    "Write to a folder, or replace the file with --mode overwrite");
        }
        content.others().stream().filter(place::isRival).findFirst().ifPresent(rival -> {
            throw new FirthException(
                    ErrorCode.WRONG_FORMAT,
                    place.location() + " holds " + rival + ", and readers cannot take " + format() + " files beside it",
                    "Write to another folder, or give the parts a name of their own with the setting name");
        });
        FileShape shape =
                FileShape.of(place, SinkColumn.columns(plan.columns()), options.partitionBy(), keeps ? content : null);
        if (style != null) {
            requireNames(style, shape.stored());
        }
        if (keeps && place.single()) {
            content.requireDecimalPoints(shape.stored());
        }
        return shape;
    }

    private void requireNames(TextStyle text, List<Column> columns) {
        CsvStyle csv = text.csv();
        if (csv != null && csv.delimiter().isEmpty() && columns.size() > 1) {
            throw settings.invalid("delimiter", "Give a delimiter, or write one column");
        } else if (text.document() != null
                && (columns.size() != 1 || !columns.get(0).name().equals(text.document()))) {
            throw settings.invalid("document", "Write one column, and give its exact name");
        }
        for (Column column : csv == null || csv.header() ? columns : List.<Column>of()) {
            String objection = text.lacks(column.name());
            objection = objection == null && csv != null ? csv.objection(column.name(), true) : objection;
            if (objection != null) {
                throw new FirthException(
                        ErrorCode.UNSUPPORTED_SCHEMA,
                        "The name of the column " + column.name() + " " + objection,
                        "Rename it with --map, or change the sink's settings");
            }
        }
    }

    private static ColumnType forParquet(String name, ColumnType type) {
        if ((type.kind() == Kind.DECIMAL && !ParquetTypes.holdsDecimal(type))
                || (type.kind() == Kind.STRUCT && type.children().isEmpty())) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "Parquet has no type for the " + type + " of the column " + name,
                    "Try --cast " + name + "=string");
        }
        return switch (type.kind()) {
            case TIME, TIMESTAMP, INSTANT -> ColumnType.of(type.kind(), StoredNumbers.inNanos(type) ? 9 : 6);
            case INTEGER -> ColumnType.of(Kind.INTEGER, new StoredNumbers(name, type).bits());
            case DECIMAL -> ColumnType.decimal(type.precision(), type.scale());
            case LIST -> ColumnType.list(forParquet(name, type.child(0)));
            case MAP -> ColumnType.map(forParquet(name, type.child(0)), forParquet(name, type.child(1)));
            case STRUCT ->
                ColumnType.struct(type.children().stream()
                        .map(field -> new Column(field.name(), forParquet(name, field.type())))
                        .toList());
            default -> ColumnType.of(type.kind());
        };
    }
}
