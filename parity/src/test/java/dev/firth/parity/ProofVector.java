package dev.firth.parity;

import dev.firth.formats.Json;
import dev.firth.parity.Form.Shape;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Variant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One entry of docs/proof-vectors.json. */
record ProofVector(Map<?, ?> entry) {
    private static final Map<?, ?> FILE = load();

    private static Map<?, ?> load() {
        try {
            return Json.parseObject(Files.readString(Path.of("../docs/proof-vectors.json")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long version() {
        return (Long) FILE.get("encoding");
    }

    static Stream<ProofVector> all() {
        return ((List<?>) FILE.get("vectors")).stream().map(entry -> new ProofVector((Map<?, ?>) entry));
    }

    static String[] setup(String dialect) {
        List<?> statements = (List<?>) ((Map<?, ?>) FILE.get("setup")).get(dialect);
        return statements == null ? new String[0] : statements.toArray(new String[0]);
    }

    String get(String key) {
        return (String) entry.get(key);
    }

    /** Null if the dialect cannot hold the value. */
    String sql(String dialect) {
        return (String) ((Map<?, ?>) entry.get("sql")).get(dialect);
    }

    ColumnType type() {
        return type(get("type"));
    }

    Object value() {
        return value(type(), entry.get("value"));
    }

    /** How a value of this type is brought into the vector's form. */
    Cell cell(ColumnType type) {
        Form form = switch (Objects.toString(get("as"), "")) {
            case "double" -> Form.of(Shape.FLOAT);
            case "json" -> Form.of(Shape.JSON);
            case "timestamp" -> Form.of(Shape.TIMESTAMP);
            case "hash" -> Form.of(Shape.BYTES_HASH);
            case "length" -> Form.of(Shape.BYTES_LENGTH);
            case "rounded milliseconds" -> milliseconds(RoundingMode.HALF_UP);
            case "cut milliseconds" -> milliseconds(RoundingMode.FLOOR);
            default -> null;
        };
        return form == null ? ownCell(type, 0) : new Cell(form, type, 0, List.of());
    }

    static Form milliseconds(RoundingMode mode) {
        return new Form(Shape.TIMESTAMP, 3, mode, List.of(), List.of());
    }

    /** For a column that is compared with one of its own type. */
    static Cell ownCell(ColumnType type, int position) {
        Shape shape = switch (type.kind()) {
            case BOOLEAN, NULL -> Shape.BOOLEAN;
            case INTEGER, DECIMAL -> Shape.NUMBER;
            case FLOAT, DOUBLE -> Shape.FLOAT;
            case STRING -> Shape.TEXT;
            case BINARY -> Shape.BYTES;
            case INSTANT -> Shape.TIMESTAMP;
            case VARIANT -> Shape.JSON;
            case DATE, TIME, TIMESTAMP, LIST, MAP, STRUCT, OTHER ->
                Shape.valueOf(type.kind().name());
        };
        List<Cell> children = IntStream.range(0, type.children().size())
                .mapToObj(i -> ownCell(type.child(i), i))
                .toList();
        List<String> names = type.children().stream().map(Column::name).toList();
        List<Form> forms = children.stream().map(Cell::form).toList();
        return new Cell(new Form(shape, type.scale(), null, names, forms), type, position, children);
    }

    /** The file nests no type with a comma inside a map or a struct. */
    private static ColumnType type(String text) {
        String[] parts = text.split("[<(]", 2);
        String inner = parts.length == 1 ? "" : parts[1].substring(0, parts[1].length() - 1);
        String[] items = inner.split(", ?");
        return switch (parts[0]) {
            case "array" -> ColumnType.list(type(inner));
            case "map" -> ColumnType.map(type(items[0]), type(items[1]));
            case "struct" ->
                ColumnType.struct(Stream.of(items)
                        .map(field -> new Column(field.split(": ")[0], type(field.split(": ")[1])))
                        .toList());
            case "decimal" -> ColumnType.decimal(Integer.parseInt(items[0]), Integer.parseInt(items[1]));
            case "number" -> ColumnType.NUMBER;
            case "smallint" -> ColumnType.of(Kind.INTEGER, 16);
            case "int" -> ColumnType.INT;
            case "bigint" -> ColumnType.LONG;
            case "timestamp" -> ColumnType.INSTANT;
            case "timestamp_ntz" -> ColumnType.TIMESTAMP;
            default -> ColumnType.of(Kind.valueOf(text.toUpperCase(Locale.ROOT)));
        };
    }

    private static Object value(ColumnType type, Object json) {
        if (json == null) {
            return null;
        }
        String text = json.toString();
        return switch (type.kind()) {
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> text.matches("NaN|-?Infinity") ? Double.valueOf(text) : new BigDecimal(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case BINARY -> HexFormat.of().parseHex(text);
            case DATE -> text.equals("Infinity") ? LocalDate.MAX : LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP -> LocalDateTime.parse(text);
            case INSTANT -> text.equals("-Infinity") ? Instant.MIN : Instant.parse(text);
            case VARIANT -> Variant.parse(text);
            case LIST ->
                ((List<?>) json)
                        .stream().map(item -> value(type.child(0), item)).toList();
            case MAP ->
                ((List<?>) json).stream().map(pair -> fields(type, pair)).toList();
            case STRUCT -> fields(type, json);
            case NULL, BOOLEAN, STRING, OTHER -> json;
        };
    }

    private static Object[] fields(ColumnType type, Object json) {
        return IntStream.range(0, type.children().size())
                .mapToObj(i -> value(type.child(i), ((List<?>) json).get(i)))
                .toArray();
    }

    @Override
    public String toString() {
        return get("name");
    }
}
