package dev.firth.formats.iceberg;

import dev.firth.formats.Json;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;

/** A partition spec in which every field is a column taken as it is: the only kind that Delta has. */
public record IdentitySpec(int specId, List<Field> fields) {
    /** One partition field. */
    public record Field(int sourceId, int fieldId, String name, Type type) {}

    public IdentitySpec {
        fields = List.copyOf(fields);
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
