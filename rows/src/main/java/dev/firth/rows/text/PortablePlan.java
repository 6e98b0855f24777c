package dev.firth.rows.text;

import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link TextFile.Plan} without its store, for another process. */
record PortablePlan(
        TextInput.Detached input, Form form, Map<String, @Nullable String> partition, List<Cut> cuts, int bufferBytes) {
    /**
     * What like files have in common.
     *
     * @param header with {@code width}, of a file that can be read as bytes
     */
    record Form(
            Records.Layout layout,
            Map<String, Integer> positions,
            List<Conventions> conventions,
            ColumnReader.Habits habits,
            List<String> names,
            @Nullable List<String> header,
            int width) {}

    /** @param sharing may give an equal form that is already in use */
    static PortablePlan of(TextFile.Plan plan, UnaryOperator<Form> sharing) {
        CsvBytes.Table table = plan.table();
        Form form = new Form(
                plan.layout(),
                plan.positions(),
                plan.conventions(),
                plan.habits(),
                plan.names(),
                table == null ? null : table.names(),
                table == null ? 0 : table.width());
        return new PortablePlan(
                plan.input().detached(),
                sharing.apply(form),
                plan.partition(),
                plan.cuts(),
                table == null ? 0 : table.bufferBytes());
    }

    TextFile.Plan in(ObjectStore store, Map<String, @Nullable String> folders) {
        TextInput text = input.in(store);
        return new TextFile.Plan(
                text,
                form.layout,
                form.positions,
                form.conventions,
                form.habits,
                folders,
                form.names,
                cuts,
                form.header == null
                        ? null
                        : new CsvBytes.Table(text, (CsvLayout) form.layout, form.header, form.width, bufferBytes));
    }
}
