package dev.firth.testkit;

import java.util.List;

/**
 * A column, or a field of a struct.
 *
 * @param id the column mapping ID, or 0 without mapping
 * @param physicalName the name in files, stats and partition values
 */
public record Field(
        String name, DeltaType type, boolean nullable, int id, String physicalName, List<TypeChange> changes) {
    /** One entry of {@code delta.typeChanges}. The path is empty for the field's own type. */
    public record TypeChange(DeltaType from, DeltaType to, String fieldPath) {}

    public Field {
        changes = List.copyOf(changes);
    }

    Field(String name, DeltaType type, boolean nullable) {
        this(name, type, nullable, 0, name, List.of());
    }

    Field withType(DeltaType newType) {
        return new Field(name, newType, nullable, id, physicalName, changes);
    }
}
