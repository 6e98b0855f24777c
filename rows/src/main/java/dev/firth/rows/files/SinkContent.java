package dev.firth.rows.files;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.lake.ParquetSource;
import dev.firth.rows.text.TextFiles;
import dev.firth.rows.text.WrittenText;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** What a file sink held when it was opened, as it will be once an unfinished commit has ended. */
final class SinkContent {
    /** A text file that is longer has more than a header. */
    private static final long HEADER_BYTES = 4 << 20;

    private final SinkPlace place;
    private final @Nullable TextStyle style;
    private final Ledger.Head head;
    private final @Nullable Commit last;
    private final NavigableMap<String, ObjectInfo> files;
    private final List<String> others;
    private @Nullable List<Column> stored;
    /** By their places among the stored columns. Known only where those were read. */
    private List<Integer> decimalCommas = List.of();

    /** The same as a value, for another process. */
    record Known(
            Ledger.Head head,
            @Nullable Commit last,
            Map<String, ObjectInfo> files,
            List<String> others,
            @Nullable List<Column> stored) {}

    SinkContent(SinkPlace place, @Nullable TextStyle style) {
        this.place = place;
        this.style = style;
        Ledger ledger = place.ledger();
        head = ledger.head();
        last = head.number() == 0 ? null : ledger.read(head.number());
        SinkPlace.Listing listing = place.list();
        files = listing.data();
        others = listing.others();
        if (last != null && !head.isSettled()) {
            foresee(ledger, last);
        }
    }

    SinkContent(SinkPlace place, @Nullable TextStyle style, Known known) {
        this.place = place;
        this.style = style;
        head = known.head;
        last = known.last;
        files = new TreeMap<>(known.files);
        others = known.others;
        stored = known.stored;
    }

    Known known() {
        return new Known(head, last, files, others, stored);
    }

    Ledger.Head head() {
        return head;
    }

    NavigableMap<String, ObjectInfo> files() {
        return files;
    }

    List<String> others() {
        return others;
    }

    /** A single file's ledger lies beside it, and means nothing once the user has deleted the file. */
    Map<String, String> cursors() {
        return last == null || (place.single() && files.isEmpty()) ? Map.of() : last.cursors();
    }

    boolean hasRows() {
        return files.values().stream().anyMatch(this::hasRows);
    }

    /** A file that shows how the others are laid out, or null if all are empty. */
    @Nullable
    ObjectInfo sample() {
        return files.values().stream()
                .filter(file -> file.size() > 0)
                .sorted(Comparator.comparingLong(ObjectInfo::size))
                .filter(file -> style == null || !readAlike(file).columns().isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** The columns of the files themselves, without partitions. Empty if nothing tells them. */
    List<Column> stored() {
        if (stored == null) {
            ObjectInfo sample = sample();
            stored = sample == null ? List.of() : style == null ? parquetColumns(sample) : textColumns(sample);
        }
        return stored;
    }

    /** Whether {@link #stored} has real names, which a CSV file with no header has only from the last commit. */
    boolean knowsNames() {
        return !isHeaderless()
                || (last != null && last.columns().size() - last.partitions().size() == stored().size());
    }

    /** Among numbers such as 2,5, a reader takes 1.500 for fifteen hundred. The columns are in the file's order. */
    void requireDecimalPoints(List<Column> written) {
        List<Column> held = stored();
        for (int position : decimalCommas) {
            ColumnType type = written.get(position).type();
            if (type.kind() == Kind.FLOAT
                    || type.kind() == Kind.DOUBLE
                    || (type.kind() == Kind.DECIMAL && (type.scale() > 0 || type.precision() == 0))) {
                throw FileErrors.decimalCommas(
                        place.location(), held.get(position).name());
            }
        }
    }

    List<Column> partitions() {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String path : files.keySet()) {
            Map<String, @Nullable String> own = PartitionFolders.of(path);
            if (!path.equals(files.firstKey()) && !List.copyOf(own.keySet()).equals(List.copyOf(values.keySet()))) {
                throw FileErrors.unlike(
                        place.location().resolve(path), "is partitioned unlike " + files.firstKey(), null);
            }
            own.forEach((name, value) -> {
                List<String> seen = values.computeIfAbsent(name, absent -> new ArrayList<>());
                if (value != null) {
                    seen.add(value);
                }
            });
        }
        List<Column> known = last == null ? List.of() : last.partitions();
        return values.entrySet().stream()
                .map(entry -> known.stream()
                        .filter(column -> column.name().equals(entry.getKey()))
                        .findFirst()
                        .orElseGet(() -> new Column(entry.getKey(), guess(entry.getValue()))))
                .toList();
    }

    private static ColumnType guess(List<String> values) {
        if (!values.isEmpty() && values.stream().allMatch(value -> value.matches("0|-?[1-9]\\d{0,17}"))) {
            return ColumnType.LONG;
        }
        return !values.isEmpty() && values.stream().allMatch(value -> value.matches("\\d{4}-\\d\\d-\\d\\d"))
                ? ColumnType.DATE
                : ColumnType.STRING;
    }

    private void foresee(Ledger ledger, Commit commit) {
        if (commit.undoable()) {
            if (!place.single()) {
                commit.addedPaths().forEach(files::remove);
            }
            return;
        }
        commit.removed().forEach(files::remove);
        for (Commit.Added file : commit.added()) {
            String path = file.path();
            boolean waits = place.single()
                    || (!files.containsKey(path)
                            && place.owns(ledger.root().resolve(path).name()));
            ObjectInfo staged = waits ? place.store().stat(ledger.staged(commit.load(), file.staged())) : null;
            if (staged != null) {
                files.put(path, staged);
            }
        }
    }

    private boolean isHeaderless() {
        return style != null && style.csv() != null && !style.csv().header();
    }

    private List<Column> textColumns(ObjectInfo sample) {
        Source text = readAlike(sample);
        decimalCommas = WrittenText.decimalCommas(text);
        List<String> names = text.columns().stream().map(Column::name).toList();
        if (isHeaderless()
                && last != null
                && last.columns().size() - last.partitions().size() == names.size()) {
            names = last.columns().subList(0, names.size());
        }
        return names.stream().map(name -> new Column(name, ColumnType.STRING)).toList();
    }

    private List<Column> parquetColumns(ObjectInfo sample) {
        List<ObjectInfo> all =
                files.values().stream().filter(file -> file.size() > 0).toList();
        Source source = new ParquetSource(place.store(), null, all, ReadOptions.DEFAULTS);
        // Spark writes INT96, and reads microseconds beside it but not nanoseconds.
        Set<String> legacy =
                ParquetFile.open(place.store(), sample.location(), sample.size()).root().children().stream()
                        .filter(field -> field.type().isPrimitive()
                                && field.type().asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96)
                        .map(FileField::name)
                        .collect(Collectors.toSet());
        return source.columns().stream()
                .map(column -> legacy.contains(column.name()) ? new Column(column.name(), ColumnType.INSTANT) : column)
                .toList();
    }

    /** The reader's own hints name the options of a source, which do not reach a sink. */
    private Source readAlike(ObjectInfo file) {
        try {
            return read(file);
        } catch (FirthException e) {
            if (e.code() == ErrorCode.MALFORMED_TEXT || e.code() == ErrorCode.AMBIGUOUS_TEXT) {
                throw FileErrors.unlike(file.location(), "does not fit the sink's settings. " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private Source read(ObjectInfo file) {
        return style == null
                ? new ParquetSource(place.store(), null, List.of(file), ReadOptions.DEFAULTS)
                : TextFiles.open(place.store(), place.format(), null, List.of(file), FileSink.readOptions(style));
    }

    /** What cannot be read is still somebody's data. */
    private boolean hasRows(ObjectInfo file) {
        if (file.size() == 0 || (style != null && file.size() > HEADER_BYTES)) {
            return file.size() > 0;
        }
        boolean[] found = {false};
        try {
            for (Part part : read(file).parts(List.of())) {
                part.read(batch -> {
                    found[0] |= batch.shown() > 0;
                    return !found[0];
                });
            }
        } catch (FirthException e) {
            if (e.code() == ErrorCode.STORAGE_FAILED) {
                throw e;
            }
            return true;
        }
        return found[0];
    }
}
