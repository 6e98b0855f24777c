package dev.firth.bridge;

import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.IdentitySpec;
import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The layout of a Delta version, and what getting there from the one before takes. It does no I/O. */
record Evolution(Layout layout, Effort effort) {
    /** From least to most. */
    enum Effort {
        /** The manifests stay, and only the files that changed are touched. */
        KEEP,
        /** The same, unless some file holds none of the fields that are left in a struct. */
        CHECK_STRUCTS,
        /** The same, unless a column that came back or was renamed is at fault in some file, or in mended copies. */
        CHECK_COLUMNS,
        /** Every file is checked and listed anew. Older snapshots stay. */
        RELIST,
        /**
         * The same, and older snapshots go. The name mapping and the partition specs are shared by all snapshots, and
         * under the new ones the old would read wrongly.
         */
        RESTART
    }

    /** For a mirror without history. {@code names} holds the IDs that must not change or be given again. */
    static Evolution fresh(TableState state, int formatVersion, FieldNames names) {
        return derive(state, formatVersion, names, new Past(List.of(), List.of()), null);
    }

    /** The layout of a published mirror. */
    static Layout published(TableState state, FieldNames names, TableMetadataFile metadata) {
        Past past = new Past(metadata.schemas(), metadata.specs());
        return derive(state, metadata.formatVersion(), names, past, null).layout;
    }

    static Evolution from(Layout before, TableState state) {
        if (state.hasSameDefinition(before.state())) {
            return new Evolution(before.withState(state), Effort.KEEP);
        }
        return derive(
                state, before.formatVersion(), before.names(), new Past(before.schemas(), before.specs()), before);
    }

    private record Past(List<Schema> schemas, List<IdentitySpec> specs) {}

    private static Evolution derive(
            TableState state, int formatVersion, FieldNames known, Past past, @Nullable Layout before) {
        state.requireReadable();
        if (state.protocol().writerFeatures().contains(ReverseBridge.FEATURE)) {
            throw new FirthException(
                    ErrorCode.WRONG_FORMAT,
                    state.table() + " is a Delta log that firth sync keeps for an Iceberg table or a tree table",
                    "Read or mirror that table itself");
        }
        FieldNames names = known.copy();
        SchemaTranslator translator = new SchemaTranslator(state, formatVersion, names, past.schemas);
        boolean restart = past.schemas.isEmpty()
                || (before != null && before.hasLineage() != Layout.hasLineage(formatVersion, state));
        List<Column> columns;
        try {
            if (before != null && restart && before.hasLineage()) {
                // The hidden columns must lose their reserved IDs.
                throw new SchemaTranslator.Clash();
            }
            columns = translator.translate();
        } catch (SchemaTranslator.Clash clash) {
            restart = true;
            names = new FieldNames();
            translator = new SchemaTranslator(state, formatVersion, names, List.of());
            columns = translateAlone(translator, state);
        }
        Schema schema = schema(state, columns, past.schemas);
        restart |= translator.breaksHistory() || !bind(past.specs, schema);

        List<Schema> schemas = new ArrayList<>(restart ? List.of() : past.schemas);
        if (schemas.isEmpty() || schemas.get(schemas.size() - 1).schemaId() != schema.schemaId()) {
            schemas.add(schema);
        }
        List<Column> partitionColumns = partitionColumns(state, columns);
        List<IdentitySpec> specs = new ArrayList<>(restart ? List.of() : past.specs);
        int position = specFor(partitionColumns, specs, past.specs);
        Map<String, Integer> taken = new HashMap<>();
        specs.replaceAll(spec -> renamed(spec, schema, schemas, taken));
        Layout layout = new Layout(
                formatVersion,
                state,
                columns,
                partitionColumns,
                names,
                List.copyOf(schemas),
                specs.get(position),
                List.copyOf(specs),
                List.copyOf(translator.warnings()));
        return new Evolution(layout, restart ? Effort.RESTART : before == null ? Effort.KEEP : effort(before, layout));
    }

    private static List<Column> translateAlone(SchemaTranslator translator, TableState state) {
        try {
            return translator.translate();
        } catch (SchemaTranslator.Clash clash) {
            throw BridgeErrors.unsupportedSchema(state, "its column mapping gives two fields one physical name or ID");
        }
    }

    /** More than the least where files that stay in the table will be read in another way than they were checked for. */
    private static Effort effort(Layout before, Layout after) {
        TableState.Mapping was = before.state().mapping();
        TableState.Mapping is = after.state().mapping();
        if (before.spec().specId() != after.spec().specId()
                || (was != is && !(was == TableState.Mapping.NONE && is == TableState.Mapping.NAME))) {
            return Effort.RELIST;
        }
        // A column that comes back, as after a RESTORE, was not checked in the files that hold it, nor kept in copies.
        long usedIds = was == TableState.Mapping.NONE ? -1 : before.state().maxColumnId();
        for (Column column : after.allColumns()) {
            if (before.schema().findType(column.id()) == null
                    && (before.names().isGiven(column.id()) || column.id() <= usedIds)) {
                return Effort.CHECK_COLUMNS;
            }
        }
        for (int id : PyIcebergFaults.fieldsFoundByName(after.columns())) {
            Types.NestedField former = before.schema().findField(id);
            if (former != null
                    && !former.name().equals(after.schema().findField(id).name())) {
                return Effort.CHECK_COLUMNS;
            }
        }
        // A file that holds a field also holds those that are older, so only the loss of the oldest can leave it none.
        for (Column column : after.allColumns()) {
            Type former = before.schema().findType(column.id());
            if (former != null && former.isStructType() && oldestField(former) < oldestField(column.type())) {
                return Effort.CHECK_STRUCTS;
            }
        }
        return Effort.KEEP;
    }

    private static int oldestField(Type struct) {
        int oldest = Integer.MAX_VALUE;
        for (Types.NestedField field : struct.asStructType().fields()) {
            oldest = Math.min(oldest, field.fieldId());
        }
        return oldest;
    }

    private static Schema schema(TableState state, List<Column> columns, List<Schema> past) {
        List<Types.NestedField> fields = SchemaTranslator.toFields(columns);
        Schema last = past.isEmpty() ? null : past.get(past.size() - 1);
        if (last != null && last.columns().equals(fields)) {
            return last;
        }
        try {
            return new Schema(last == null ? 0 : last.schemaId() + 1, fields);
        } catch (ValidationException | IllegalArgumentException e) {
            throw BridgeErrors.unsupportedSchema(state, "Iceberg rejects its schema: " + e.getMessage());
        }
    }

    /** Readers bind every spec to the current schema. */
    private static boolean bind(List<IdentitySpec> specs, Schema schema) {
        for (IdentitySpec spec : specs) {
            for (IdentitySpec.Field field : spec.fields()) {
                if (!field.type().equals(schema.findType(field.sourceId()))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static List<Column> partitionColumns(TableState state, List<Column> columns) {
        List<DeltaField> fields = state.columns();
        List<Column> partitionColumns = new ArrayList<>();
        for (int position : state.partitionPositions(fields)) {
            DeltaField field = fields.get(position);
            Column found = null;
            for (Column column : columns) {
                found = column.delta().name().equals(field.name()) ? column : found;
            }
            if (found == null || !found.type().isPrimitiveType() || found.type().typeId() == Type.TypeID.UNKNOWN) {
                throw BridgeErrors.unsupportedSchema(
                        state, "it is partitioned by " + field.name() + ", of type " + field.type());
            }
            partitionColumns.add(found);
        }
        return List.copyOf(partitionColumns);
    }

    /** The position in {@code specs} of the spec for these columns, which is added if it is new. */
    private static int specFor(List<Column> columns, List<IdentitySpec> specs, List<IdentitySpec> ever) {
        List<Integer> sourceIds = new ArrayList<>();
        for (Column column : columns) {
            sourceIds.add(column.id());
        }
        for (int i = 0; i < specs.size(); i++) {
            if (specs.get(i).sourceIds().equals(sourceIds)) {
                return i;
            }
        }
        int specId = 0;
        int nextFieldId = TableMetadataFile.FIRST_PARTITION_ID;
        for (IdentitySpec spec : ever) {
            specId = Math.max(specId, spec.specId() + 1);
            for (IdentitySpec.Field field : spec.fields()) {
                nextFieldId = Math.max(nextFieldId, field.fieldId() + 1);
            }
        }
        List<IdentitySpec.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            Integer fieldId = null;
            for (IdentitySpec spec : specs) {
                for (IdentitySpec.Field field : spec.fields()) {
                    fieldId = field.sourceId() == column.id() ? (Integer) field.fieldId() : fieldId;
                }
            }
            fields.add(new IdentitySpec.Field(
                    column.id(), fieldId == null ? nextFieldId++ : fieldId, column.path(), column.type()));
        }
        specs.add(new IdentitySpec(specId, fields));
        return specs.size() - 1;
    }

    /** A partition field follows its column's name, unless another field has it, or another column had it. */
    private static IdentitySpec renamed(
            IdentitySpec spec, Schema current, List<Schema> schemas, Map<String, Integer> taken) {
        List<IdentitySpec.Field> fields = new ArrayList<>();
        for (IdentitySpec.Field field : spec.fields()) {
            String name = current.findColumnName(field.sourceId());
            while (namesAnother(name, field.sourceId(), schemas)
                    || taken.computeIfAbsent(IdentitySpec.avroName(name), free -> field.fieldId()) != field.fieldId()) {
                name += "_" + field.fieldId();
            }
            fields.add(new IdentitySpec.Field(field.sourceId(), field.fieldId(), name, field.type()));
        }
        return new IdentitySpec(spec.specId(), fields);
    }

    private static boolean namesAnother(String name, int id, List<Schema> schemas) {
        for (Schema schema : schemas) {
            Types.NestedField field = schema.findField(name);
            if (field != null && field.fieldId() != id) {
                return true;
            }
        }
        return false;
    }
}
