package dev.firth.formats.iceberg;

import dev.firth.formats.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The Avro schemas of the specification, in the order in which this package writes their fields. */
final class AvroSchemas {
    private AvroSchemas() {}

    static String manifest(int formatVersion, IdentitySpec spec) {
        List<Object> file = new ArrayList<>(List.of(
                required(134, "content", "int"),
                required(100, "file_path", "string"),
                required(101, "file_format", "string"),
                required(102, "partition", record("r102", partitionFields(spec))),
                required(103, "record_count", "long"),
                required(104, "file_size_in_bytes", "long"),
                optional(108, "column_sizes", map(117, 118, "long")),
                optional(109, "value_counts", map(119, 120, "long")),
                optional(110, "null_value_counts", map(121, 122, "long")),
                optional(137, "nan_value_counts", map(138, 139, "long")),
                optional(125, "lower_bounds", map(126, 127, "bytes")),
                optional(128, "upper_bounds", map(129, 130, "bytes")),
                optional(131, "key_metadata", "bytes"),
                optional(132, "split_offsets", list(133, "long")),
                optional(135, "equality_ids", list(136, "int")),
                optional(140, "sort_order_id", "int")));
        if (formatVersion >= 3) {
            file.add(optional(142, "first_row_id", "long"));
        }
        file.add(optional(143, "referenced_data_file", "string"));
        if (formatVersion >= 3) {
            file.add(optional(144, "content_offset", "long"));
            file.add(optional(145, "content_size_in_bytes", "long"));
        }
        return Json.write(record(
                "manifest_entry",
                List.of(
                        required(0, "status", "int"),
                        optional(1, "snapshot_id", "long"),
                        optional(3, "sequence_number", "long"),
                        optional(4, "file_sequence_number", "long"),
                        required(2, "data_file", record("r2", file)))));
    }

    static String manifestList(int formatVersion) {
        Object summary = record(
                "r508",
                List.of(
                        required(509, "contains_null", "boolean"),
                        optional(518, "contains_nan", "boolean"),
                        optional(510, "lower_bound", "bytes"),
                        optional(511, "upper_bound", "bytes")));
        List<Object> fields = new ArrayList<>(List.of(
                required(500, "manifest_path", "string"),
                required(501, "manifest_length", "long"),
                required(502, "partition_spec_id", "int"),
                required(517, "content", "int"),
                required(515, "sequence_number", "long"),
                required(516, "min_sequence_number", "long"),
                required(503, "added_snapshot_id", "long"),
                required(504, "added_files_count", "int"),
                required(505, "existing_files_count", "int"),
                required(506, "deleted_files_count", "int"),
                required(512, "added_rows_count", "long"),
                required(513, "existing_rows_count", "long"),
                required(514, "deleted_rows_count", "long"),
                optional(507, "partitions", list(508, summary)),
                optional(519, "key_metadata", "bytes")));
        if (formatVersion >= 3) {
            fields.add(optional(520, "first_row_id", "long"));
        }
        return Json.write(record("manifest_file", fields));
    }

    private static List<Object> partitionFields(IdentitySpec spec) {
        List<Object> fields = new ArrayList<>();
        for (IdentitySpec.Field field : spec.fields()) {
            fields.add(optional(
                    field.fieldId(), IdentitySpec.avroName(field.name()), primitive(field.type(), field.fieldId())));
        }
        return fields;
    }

    private static Object primitive(Type type, int fieldId) {
        return switch (type.typeId()) {
            case BOOLEAN, LONG, FLOAT, DOUBLE, STRING, INTEGER -> type.toString();
            case BINARY -> "bytes";
            case DATE -> Json.object("type", "int", "logicalType", "date");
            case TIMESTAMP ->
                Json.object(
                        "type", "long",
                        "logicalType", "timestamp-micros",
                        "adjust-to-utc", ((Types.TimestampType) type).shouldAdjustToUTC());
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                yield Json.object(
                        "type",
                        "fixed",
                        "name",
                        "decimal_" + fieldId,
                        "size",
                        TypeUtil.decimalRequiredBytes(decimal.precision()),
                        "logicalType",
                        "decimal",
                        "precision",
                        decimal.precision(),
                        "scale",
                        decimal.scale());
            }
            default -> throw new IllegalArgumentException("Cannot partition by " + type);
        };
    }

    private static Object required(int id, String name, Object type) {
        return Json.object("name", name, "type", type, "field-id", id);
    }

    private static Object optional(int id, String name, Object type) {
        return Json.object("name", name, "type", List.of("null", type), "default", null, "field-id", id);
    }

    private static Object record(String name, List<Object> fields) {
        return Json.object("type", "record", "name", name, "fields", fields);
    }

    private static Object list(int elementId, Object element) {
        return Json.object("type", "array", "items", element, "element-id", elementId);
    }

    private static Map<String, @Nullable Object> map(int keyId, int valueId, String value) {
        Object pair = record(
                "k" + keyId + "_v" + valueId,
                List.of(required(keyId, "key", "int"), required(valueId, "value", value)));
        return Json.object("type", "array", "items", pair, "logicalType", "map");
    }
}
