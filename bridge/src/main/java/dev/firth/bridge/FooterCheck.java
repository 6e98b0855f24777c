package dev.firth.bridge;

import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.FileField.Shape;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's schema twice, by Delta's rules and by Iceberg's, and records each place where they would disagree.
 * Names that the mapping lacks are added to it.
 *
 * <p>Iceberg's Java library goes by field IDs if the file has any, and by the name mapping if it has none. PyIceberg
 * goes by the mapping as soon as one field lacks an ID, and then fails on a name that the mapping does not have.
 */
final class FooterCheck {
    private final Layout layout;
    private final TableState.Mapping mapping;
    private final ParquetFile file;
    private final Partition partition;
    private final WriterCalendar calendar;
    private final TimeCheck times;
    private final boolean hasIds;

    /** Whether every reader goes by IDs alone, so that the names which Iceberg's writers give to fields mean nothing. */
    private final boolean namesAreIdle;

    private final Reader reader;
    private final Set<Integer> foundByName;
    private final List<Finding> findings = new ArrayList<>();
    private final Set<Integer> withoutNaN = new HashSet<>();
    private boolean learntSpelling;
    private boolean learntStray;

    FooterCheck(
            Layout layout,
            Reader reader,
            ParquetFile file,
            Partition partition,
            WriterCalendar calendar,
            StatsTranslator stats) {
        this.layout = layout;
        this.reader = reader;
        this.foundByName = PyIcebergFaults.fieldsFoundByName(layout.columns());
        this.mapping = layout.state().mapping();
        this.file = file;
        this.partition = partition;
        this.calendar = calendar;
        this.times = new TimeCheck(file, calendar, stats);
        this.hasIds = file.root().hasIds();
        this.namesAreIdle = layout.state().isTree() && hasAllIds(file.root());
        if (mapping == TableState.Mapping.ID && !hasIds) {
            found(Check.NO_IDS, "", "");
        } else {
            struct(FieldNames.ROOT, layout.columns(), file.root());
            rowIds();
        }
    }

    List<Finding> findings() {
        return findings;
    }

    /** The IDs of the floating-point columns that the footer shows to hold no NaN. */
    Set<Integer> withoutNaN() {
        return withoutNaN;
    }

    /** Whether this file, sound or not, is a sign that files not read may hold something that matters to the reader. */
    boolean raisesDoubt() {
        return learntSpelling
                || times.calendarInDoubt()
                || (reader == Reader.PYICEBERG && (learntStray || times.rangeInDoubt()));
    }

    /** Returns whether the file holds any of the fields. */
    private boolean struct(int id, List<Column> columns, FileField struct) {
        boolean[] matched = new boolean[struct.children().size()];
        boolean any = false;
        for (Column column : columns) {
            int position = column.positionIn(struct, mapping);
            int inTuple = id == FieldNames.ROOT ? layout.partitionPosition(column) : -1;
            int byId = hasIds ? struct.indexOfId(column.id()) : position;
            if (byId != position
                    && (inTuple < 0
                            || byId >= 0
                            || struct.children().get(position).id() != null)) {
                found(Check.FIELD_IDS, column.path(), "");
            }
            if (position >= 0) {
                matched[position] = true;
                any = true;
                spelling(id, column, struct.children().get(position).name());
                field(column, struct.children().get(position));
            }
            if (inTuple >= 0) {
                partitionColumn(
                        column,
                        partition.get(inTuple),
                        position < 0 ? null : struct.children().get(position));
            }
        }
        for (int i = 0; i < matched.length; i++) {
            if (!matched[i]) {
                stray(id, struct.children().get(i).name(), struct.children().get(i));
            }
        }
        return any;
    }

    private void partitionColumn(Column column, @Nullable Object value, @Nullable FileField stored) {
        Check check = stored == null ? PyIcebergFaults.ofAbsentPartitionColumn(value) : null;
        if (check != null) {
            found(check, column.path(), "");
        } else if (stored != null
                // Comparing takes a read of the column. It is spared where nothing suggests a difference.
                && (reader == Reader.PYICEBERG || value == null)
                && PyIcebergFaults.differs(file, stored, column, value, calendar)) {
            found(Check.STORED_PARTITION, column.path(), "");
        }
    }

    private void spelling(int parent, Column column, String name) {
        if (foundByName.contains(column.id()) && !name.equals(column.delta().name())) {
            found(Check.NESTED_NAMES, column.path(), "");
        }
        if (!name.equals(column.physicalName()) && !namesAreIdle) {
            boolean known = layout.names().hasSpelling(parent, name);
            if (layout.names().alias(parent, name, column.id())) {
                learntSpelling |= !known;
            } else {
                found(Check.FIELD_IDS, column.path(), "named " + name);
            }
        }
    }

    /** A field that the table does not have, such as a dropped column. */
    private void stray(int parent, String name, FileField field) {
        Integer own = field.id();
        if (namesAreIdle && own != null && layout.schema().findType(own) == null) {
            return;
        }
        learntStray |= !layout.names().hasSpelling(parent, name);
        int id = layout.names().adopt(parent, name, field.id());
        Integer stored = field.id();
        int taken = stored != null && layout.schema().findType(stored) != null ? stored : id;
        if (layout.schema().findType(taken) != null) {
            found(Check.FIELD_IDS, layout.schema().findColumnName(taken), "taken by " + String.join(".", field.path()));
            return;
        }
        for (int i = 0; field.shape() != Shape.VARIANT && i < field.children().size(); i++) {
            FileField child = field.children().get(i);
            stray(
                    id,
                    field.isList() ? "element" : field.shape() != Shape.MAP ? child.name() : i == 0 ? "key" : "value",
                    child);
        }
    }

    private void field(Column column, FileField field) {
        Type type = column.type();
        if (type.isStructType() && field.shape() == Shape.STRUCT) {
            if (!struct(column.id(), column.children(), field)) {
                found(Check.NO_KNOWN_FIELDS, column.path(), "");
            }
        } else if ((type.isListType() && field.isList()) || (type.isMapType() && field.shape() == Shape.MAP)) {
            items(column, field);
        } else if (type.isVariantType() && field.child("metadata") != null && field.child("typed_value") != null) {
            found(Check.SHREDDED_VARIANT, column.path(), "");
        } else if (field.shape() == Shape.PRIMITIVE) {
            leaf(column, field);
        } else if (!type.isVariantType() || field.child("metadata") == null || field.child("value") == null) {
            found(
                    Check.WRONG_TYPE,
                    column.path(),
                    "a group, not " + column.delta().type());
        }
    }

    private void items(Column column, FileField field) {
        // Iceberg's library accepts a two-level list, but runs each into the next.
        if (field.shape() == Shape.BARE_LIST
                || field.shape() == Shape.TWO_LEVEL_LIST
                || field.type().getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
            found(Check.OLD_NESTING, column.path(), "");
        }
        for (int i = 0; i < column.children().size(); i++) {
            Column part = column.children().get(i);
            FileField stored = field.children().get(i);
            Integer id = stored.id();
            if (id != null && id != part.id()) {
                found(Check.FIELD_IDS, part.path(), "");
            }
            field(part, stored);
        }
        // This takes a read of the column, so other readers get only the schema's warning.
        if (reader == Reader.PYICEBERG && column.isCollectionOfStructs() && PyIcebergFaults.holdsNull(file, field)) {
            found(Check.NULL_COLLECTION, column.path(), "");
        }
        // Java keeps a list or map only if it finds the ID of the items, or of something inside them.
        int last = column.children().size() - 1;
        if (hasIds
                && field.children().get(last).id() == null
                && !column.items().type().isNestedType()) {
            found(Check.NESTED_IDS, column.path(), "");
        }
    }

    private void leaf(Column column, FileField field) {
        LeafType stored = LeafType.of(field);
        Type type = column.type();
        if (!LeafConversions.readsAsItIs(stored, type)) {
            boolean unit = stored.kind() == LeafType.Kind.MILLIS || stored.kind() == LeafType.Kind.NANOS;
            Check check = LeafConversions.converter(stored, type, calendar) == null
                    ? Check.WRONG_TYPE
                    : unit ? Check.TIMESTAMP_UNIT : Check.NARROW_TYPE;
            found(
                    check,
                    column.path(),
                    describe(field) + " for " + column.delta().type());
        } else if (times.isShifted(column, field, stored)) {
            found(Check.LEGACY_CALENDAR, column.path(), "");
        } else if (stored.kind() == LeafType.Kind.INT96 && layout.formatVersion() >= 3) {
            found(Check.INT96, column.path(), "");
        } else if (stored.kind() == LeafType.Kind.INT96 && times.isBeyondNanos(column, field, stored)) {
            found(Check.INT96_RANGE, column.path(), "");
        }
        if ((stored.kind() == LeafType.Kind.FLOAT || stored.kind() == LeafType.Kind.DOUBLE)
                && file.statistics(field).rulesOutNaN()) {
            withoutNaN.add(column.id());
        }
    }

    private void rowIds() {
        String name = layout.state().rowIdColumn();
        FileField stored = name == null ? null : file.root().child(name);
        if (layout.hasLineage()
                && hasIds
                && stored != null
                && stored.id() == null
                && file.statistics(stored).valuesAtMost() > 0) {
            found(Check.ROW_IDS, "", "");
        }
    }

    private void found(Check check, String column, String detail) {
        findings.add(new Finding(check, file.location(), column, detail));
    }

    /** The parts of a variant never have any. */
    private static boolean hasAllIds(FileField parent) {
        return parent.shape() == Shape.VARIANT
                || parent.children().stream().allMatch(child -> child.id() != null && hasAllIds(child));
    }

    private static String describe(FileField leaf) {
        LogicalTypeAnnotation annotation = leaf.type().getLogicalTypeAnnotation();
        return annotation == null
                ? leaf.type().asPrimitiveType().getPrimitiveTypeName().name()
                : annotation.toString();
    }
}
