package dev.firth.server;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.firth.overlay.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.TableScanResponseParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Writes a page of a plan with Iceberg's own writer, and helps it past the partition specs that it fails on. */
final class PlanJson {
    private PlanJson() {}

    /** {@code fields} go beside the tasks. It may blank partition values of the plan's files. */
    static byte[] of(Plan plan, Map<String, @Nullable Object> fields) {
        Map<Integer, PartitionSpec> specs = new HashMap<>();
        plan.specs().forEach((id, spec) -> specs.put(id, spec.isPartitioned() ? spec : withoutVoids(spec)));
        DeleteFileSet deletes = DeleteFileSet.create();
        plan.tasks().forEach(task -> deletes.addAll(task.deletes()));
        plan.tasks().forEach(task -> blankDropped(task.file(), specs));
        deletes.forEach(file -> blankDropped(file, specs));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (JsonGenerator json = JsonUtil.factory().createGenerator(body)) {
            json.writeStartObject();
            for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
                json.writeObjectField(field.getKey(), field.getValue());
            }
            TableScanResponseParser.serializeScanTasks(plan.tasks(), List.copyOf(deletes), specs, json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return body.toByteArray();
    }

    /** A spec of only void fields counts as unpartitioned, yet its files have a null for each. This one writes those. */
    private static PartitionSpec withoutVoids(PartitionSpec spec) {
        List<Types.NestedField> columns = spec.fields().stream()
                .map(field -> Types.NestedField.optional(field.fieldId(), "p" + field.fieldId(), Types.LongType.get()))
                .toList();
        PartitionSpec.Builder standIn =
                PartitionSpec.builderFor(new Schema(columns)).withSpecId(spec.specId());
        columns.forEach(column -> standIn.identity(column.name()));
        return standIn.build();
    }

    /** The value of a column that was dropped has no type to be written in, and no reader needs it. */
    private static void blankDropped(ContentFile<?> file, Map<Integer, PartitionSpec> specs) {
        List<Types.NestedField> fields =
                Objects.requireNonNull(specs.get(file.specId())).partitionType().fields();
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).type().typeId() == Type.TypeID.UNKNOWN) {
                file.partition().set(i, null);
            }
        }
    }
}
