package dev.firth.testkit;

import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The model of one version. It stays as it is when VACUUM or log cleanup destroys the version on disk. */
public final class Version {
    /**
     * What the log amounts to.
     *
     * @param files by path
     * @param tombstones {@code remove} actions by logical file
     * @param rowIdWatermark the highest row ID given out, or -1
     */
    record State(
            Protocol protocol,
            Metadata metadata,
            Map<String, AddFile> files,
            Map<String, Map<String, Object>> tombstones,
            long rowIdWatermark) {
        /** The {@code domainMetadata} actions in force. */
        List<Map<String, Object>> domains() {
            return rowIdWatermark < 0
                    ? List.of()
                    : List.of(Json.object(
                            "domain",
                            "delta.rowTracking",
                            "configuration",
                            Json.text(Map.of("rowIdHighWaterMark", rowIdWatermark)),
                            "removed",
                            false));
        }
    }

    final State state;
    private final Path root;
    private final long number;
    private final String command;
    private final Operation operation;

    Version(Path root, long number, String command, Operation operation, State state) {
        this.root = root;
        this.number = number;
        this.command = command;
        this.operation = operation;
        this.state = state;
    }

    public long number() {
        return number;
    }

    /** Delta's name for the commit, such as {@code WRITE} or {@code RESTORE}. */
    public String command() {
        return command;
    }

    public Operation operation() {
        return operation;
    }

    public Struct schema() {
        return state.metadata().schema();
    }

    public List<String> partitionColumns() {
        return state.metadata().partitionColumns();
    }

    public Map<String, String> properties() {
        return state.metadata().properties();
    }

    /** Whether the schema has a type that only Iceberg v3 has. */
    public boolean hasVariant() {
        return Schemas.holds(schema(), Primitive.VARIANT);
    }

    public boolean tracksRows() {
        return state.metadata().enabled(Metadata.ROW_TRACKING);
    }

    public List<Row> rows() {
        return read(state.metadata()::read);
    }

    /** The rows, with {@link Row#ROW_ID} and {@link Row#LAST_UPDATED} if the version {@link #tracksRows}. */
    public List<Row> rowsWithLineage() {
        return read(state.metadata()::readWithLineage);
    }

    public List<LiveFile> files() {
        return state.files().values().stream()
                .map(file -> new LiveFile(
                        root.resolve(file.path()),
                        file.vector() == null ? null : file.vector().id()))
                .toList();
    }

    private List<Row> read(BiFunction<AddFile, Integer, Row> reader) {
        return state.files().values().stream()
                .flatMap(file -> file.livePositions().stream().map(position -> reader.apply(file, position)))
                .toList();
    }

    @Override
    public String toString() {
        return "version " + number + " (" + command + ")";
    }
}
