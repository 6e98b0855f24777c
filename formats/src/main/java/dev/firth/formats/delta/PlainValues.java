package dev.firth.formats.delta;

import dev.firth.formats.parquet.FileField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Gives a checkpoint's action the form that its JSON would have, so that one parser serves both. */
final class PlainValues {
    private PlainValues() {}

    static @Nullable Object of(FileField field, @Nullable Object stored) {
        if (stored == null) {
            return null;
        } else if (stored instanceof Binary text) {
            return text.toStringUsingUTF8();
        } else if (field.shape() == FileField.Shape.PRIMITIVE) {
            return stored;
        }
        List<FileField> children = field.children();
        if (field.isList()) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Object item : (List<?>) stored) {
                items.add(of(children.get(0), item));
            }
            return items;
        }
        Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
        if (stored instanceof List<?> entries) {
            for (Object entry : entries) {
                Object[] pair = (Object[]) entry;
                object.put(of(children.get(0), pair[0]), of(children.get(1), pair[1]));
            }
        } else {
            Object[] values = (Object[]) stored;
            for (int i = 0; i < values.length; i++) {
                object.put(children.get(i).name(), of(children.get(i), values[i]));
            }
        }
        return object;
    }
}
