package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Struct;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns that Delta Kernel's default engine gets wrong. They follow from the model alone, so nothing that the
 * product writes can add to them.
 */
public final class KernelFaults {
    private KernelFaults() {}

    public static List<String> misreadColumns(DeltaTable table, Version version) {
        Map<String, Struct> written = new HashMap<>();
        for (Version each : table.versions()) {
            each.state.files().keySet().forEach(path -> written.putIfAbsent(path, each.schema()));
        }
        return version.schema().fields().stream()
                .filter(column -> version.state.files().values().stream()
                        .anyMatch(file -> misdates(file, column)
                                || misplaces(
                                        requireNonNull(written.get(file.path())), new Struct(List.of(column)), false)))
                .map(Field::name)
                .toList();
    }

    /**
     * {@code PartitionUtils} parses a value that has no zone with {@code java.sql.Date} or {@code Timestamp}, whose
     * calendar lacks ten days of October 1582.
     */
    private static boolean misdates(AddFile file, Field column) {
        return String.valueOf(file.partitionValues().get(column.physicalName()))
                .matches("1582-10-(0[5-9]|1[0-4])( .*)?");
    }

    /**
     * {@code RowColumnReader} takes a struct's stored fields for the wanted ones, in order. {@code ParquetSchemaUtils}
     * prunes them to fit, but not within a map. There it throws after a drop, and swaps values after a move.
     */
    private static boolean misplaces(DeltaType stored, DeltaType wanted, boolean inMap) {
        if (stored instanceof ArrayOf old && wanted instanceof ArrayOf now) {
            return misplaces(old.element(), now.element(), inMap);
        } else if (stored instanceof MapOf old && wanted instanceof MapOf now) {
            return misplaces(old.key(), now.key(), true) || misplaces(old.value(), now.value(), true);
        } else if (stored instanceof Struct old && wanted instanceof Struct now) {
            List<String> names = old.fields().stream().map(Field::physicalName).toList();
            List<Field> found = now.fields().stream()
                    .filter(field -> names.contains(field.physicalName()))
                    .toList();
            return (inMap && !found.stream().map(Field::physicalName).toList().equals(names))
                    || found.stream()
                            .anyMatch(field -> misplaces(
                                    old.fields()
                                            .get(names.indexOf(field.physicalName()))
                                            .type(),
                                    field.type(),
                                    inMap));
        }
        return false;
    }
}
