package dev.firth.testkit;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A Delta column type. Each prints as the text that {@link #parse} reads. */
public sealed interface DeltaType {
    /** Reads a type such as {@code map<string, array<struct<a int not null, b decimal(9,2)>>>}. */
    static DeltaType parse(String text) {
        return new TypeParser(text).wholeType();
    }

    /** The types with no parameters and no children. */
    enum Primitive implements DeltaType {
        BOOLEAN,
        BYTE,
        SHORT,
        INTEGER,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        VARIANT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements DeltaType {
        @Override
        public String toString() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    record ArrayOf(DeltaType element, boolean containsNull) implements DeltaType {
        @Override
        public String toString() {
            return "array<" + element + (containsNull ? ">" : " not null>");
        }
    }

    record MapOf(DeltaType key, DeltaType value, boolean valueContainsNull) implements DeltaType {
        @Override
        public String toString() {
            return "map<" + key + ", " + value + (valueContainsNull ? ">" : " not null>");
        }
    }

    record Struct(List<Field> fields) implements DeltaType {
        public Struct {
            fields = List.copyOf(fields);
        }

        /** Reads columns such as {@code id long not null, `odd name` string}. */
        public static Struct parse(String columns) {
            return (Struct) DeltaType.parse("struct<" + columns + ">");
        }

        public List<String> names() {
            return fields.stream().map(Field::name).toList();
        }

        public Field field(String name) {
            return fields.stream()
                    .filter(field -> field.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("No column " + name + " in " + this));
        }

        @Override
        public String toString() {
            return fields.stream()
                    .map(field -> "`" + field.name() + "` " + field.type() + (field.nullable() ? "" : " not null"))
                    .collect(Collectors.joining(", ", "struct<", ">"));
        }
    }
}
