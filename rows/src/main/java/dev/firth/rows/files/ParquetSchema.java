package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.VariantType;

/** Fields as a footer lists them, as leaves, and as trees that take values apart. Lists and maps have three levels. */
final class ParquetSchema {
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Node> columns;

    /** Where a field's parent is. */
    private record Place(List<StoredField> path, List<String> names, String label, int definition, int repetition) {}

    ParquetSchema(List<StoredField> fields) {
        if (fields.isEmpty()) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA, "There are no columns to write", "Keep at least one");
        }
        elements.add(new SchemaElement("rows").setNum_children(fields.size()));
        columns = nodes(fields, new Place(List.of(), List.of(), "", 0, 0));
    }

    List<SchemaElement> elements() {
        return elements;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    List<Node> columns() {
        return columns;
    }

    private List<Node> nodes(List<StoredField> fields, Place parent) {
        List<Node> nodes = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (StoredField field : fields) {
            if (!names.add(field.name())) {
                throw FileErrors.unwritable(
                        parent.label + field.name(), "is there twice, which Parquet does not allow");
            }
            nodes.add(node(field, parent));
        }
        return nodes;
    }

    private Node node(StoredField field, Place parent) {
        String label = parent.label + field.name();
        int definition = parent.definition + (field.required() ? 0 : 1);
        Place here = new Place(
                with(parent.path, field), with(parent.names, field.name()), label + '.', definition, parent.repetition);
        SchemaElement element = new SchemaElement(field.name())
                .setRepetition_type(field.required() ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
        elements.add(field.id() == 0 ? element : element.setField_id(field.id()));
        int first = leaves.size();
        List<Node> children = List.of();
        int width = 0;
        switch (field.type().kind()) {
            case STRUCT -> {
                if (field.children().isEmpty()) {
                    throw FileErrors.unwritable(label, "is a struct with no fields, which Parquet does not allow");
                }
                element.setNum_children(field.children().size());
                children = nodes(field.children(), here);
            }
            case LIST, MAP -> children = repeated(field, element, here);
            case VARIANT -> {
                element.setNum_children(2)
                        .setLogicalType(LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
                for (String part : List.of("metadata", "value")) {
                    SchemaElement inner = new SchemaElement(part).setRepetition_type(FieldRepetitionType.REQUIRED);
                    elements.add(inner);
                    leaf(
                            new StoredField(0, part, ColumnType.BINARY, true, List.of()),
                            inner,
                            label,
                            new Place(List.of(), with(here.names, part), label, definition, here.repetition));
                }
            }
            default -> width = leaf(field, element, label, here);
        }
        return new Node(field, label, children, first, leaves.size(), definition, parent.repetition + 1, width);
    }

    private List<Node> repeated(StoredField field, SchemaElement element, Place here) {
        boolean list = field.type().kind() == ColumnType.Kind.LIST;
        String group = list ? "list" : "key_value";
        element.setNum_children(1)
                .setConverted_type(list ? ConvertedType.LIST : ConvertedType.MAP)
                .setLogicalType(list ? LogicalType.LIST(new ListType()) : LogicalType.MAP(new MapType()));
        elements.add(new SchemaElement(group)
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(field.children().size()));
        List<StoredField> parts = new ArrayList<>();
        for (StoredField child : field.children()) {
            boolean key = !list && parts.isEmpty();
            parts.add(new StoredField(
                    child.id(),
                    list ? "element" : key ? "key" : "value",
                    child.type(),
                    key || child.required(),
                    child.children(),
                    child.form(),
                    child.length()));
        }
        return nodes(
                parts,
                new Place(here.path, with(here.names, group), here.label, here.definition + 1, here.repetition + 1));
    }

    private int leaf(StoredField field, SchemaElement element, String label, Place here) {
        StoredNumbers numbers = new StoredNumbers(label, field.type());
        int width = ParquetTypes.width(ParquetTypes.describe(element, field, label, numbers.bits()));
        leaves.add(new Leaf(
                field,
                here.path,
                here.names,
                label,
                element.getType(),
                width,
                here.definition,
                here.repetition,
                numbers));
        return width;
    }

    private static <T> List<T> with(List<T> items, T last) {
        List<T> longer = new ArrayList<>(items);
        longer.add(last);
        return List.copyOf(longer);
    }
}
