package dev.firth.formats.iceberg;

import dev.firth.formats.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Type;

/** A partition spec in which every field is a column taken as it is: the only kind that Delta has. */
public record IdentitySpec(int specId, List<Field> fields) {
    /** One partition field. */
    public record Field(int sourceId, int fieldId, String name, Type type) {}

    public IdentitySpec {
        fields = List.copyOf(fields);
    }

    /** A field's name as a manifest spells it. Readers fail on a table in which two fields share one. */
    public static String avroName(String name) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c >= '0' && c <= '9') {
                safe.append(i == 0 ? "_" : "").append(c);
            } else if (c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
                safe.append(c);
            } else {
                safe.append("_x").append(Integer.toHexString(c).toUpperCase(Locale.ROOT));
            }
        }
        return safe.toString();
    }

    /** The IDs of its columns, in order. */
    public List<Integer> sourceIds() {
        List<Integer> ids = new ArrayList<>();
        for (Field field : fields) {
            ids.add(field.sourceId());
        }
        return ids;
    }

    List<Object> fieldsAsJson() {
        List<Object> json = new ArrayList<>();
        for (Field field : fields) {
            json.add(Json.object(
                    "name", field.name(),
                    "transform", "identity",
                    "source-id", field.sourceId(),
                    "field-id", field.fieldId()));
        }
        return json;
    }
}
