package dev.firth.parity;

import dev.firth.rows.ColumnType;
import java.util.List;

/**
 * How one side's column, or a part of one, is brought into its {@link Form}.
 *
 * <p>The type's kind is the form's own, or one of these: {@code NULL} in any form; {@code INTEGER} or {@code DECIMAL} as
 * {@code FLOAT}; {@code DATE} as {@code TIMESTAMP}; {@code STRING}, a boolean, a number or a nested type as {@code JSON}.
 *
 * @param position for a field of a struct, where this side's struct has it
 * @param children one for each child of the form, in the form's order
 */
record Cell(Form form, ColumnType type, int position, List<Cell> children) {
    /** The same, with each float shown as the double that it is compared as. */
    Cell widened() {
        return new Cell(
                form,
                type.kind() == ColumnType.Kind.FLOAT ? ColumnType.DOUBLE : type,
                position,
                children.stream().map(Cell::widened).toList());
    }

    /** The same, with every digit of a time kept. */
    Cell unrounded() {
        List<Cell> parts = children.stream().map(Cell::unrounded).toList();
        List<Form> forms = parts.stream().map(Cell::form).toList();
        return new Cell(new Form(form.shape(), form.scale(), null, form.names(), forms), type, position, parts);
    }
}
