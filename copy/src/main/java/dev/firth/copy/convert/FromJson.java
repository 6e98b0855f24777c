package dev.firth.copy.convert;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Variant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON as a type: the reverse of {@link JsonValues}. */
final class FromJson {
    private FromJson() {}

    static @Nullable Object convert(@Nullable Object json, ColumnType to, Conversion.Terms terms) {
        if (json == null) {
            return null;
        } else if (to.kind() == Kind.VARIANT) {
            return new Variant(json);
        } else if (json instanceof List<?> items && to.kind() == Kind.LIST) {
            List<@Nullable Object> made = new ArrayList<>();
            items.forEach(item -> made.add(convert(item, to.child(0), terms)));
            return made;
        } else if (json instanceof Map<?, ?> object && to.kind() == Kind.MAP) {
            List<@Nullable Object[]> pairs = new ArrayList<>();
            object.forEach((key, item) -> pairs.add(new @Nullable Object[] {
                convert(to.child(0).isNested() ? nestedKey(key, to) : key, to.child(0), terms),
                convert(item, to.child(1), terms)
            }));
            return pairs;
        } else if (json instanceof Map<?, ?> object && to.kind() == Kind.STRUCT) {
            return struct(object, to, terms);
        } else if (json instanceof List || json instanceof Map || to.isNested()) {
            throw Misfit.notOf(to);
        } else if (json instanceof String text && to.kind() == Kind.BINARY) {
            try {
                return Base64.getDecoder().decode(text);
            } catch (IllegalArgumentException e) {
                throw new Misfit("is not base64");
            }
        }
        return Scalars.convert(json, to, terms);
    }

    private static @Nullable Object nestedKey(Object key, ColumnType map) {
        Variant parsed = Variant.parse(key.toString());
        if (parsed == null) {
            throw Misfit.notOf(map);
        }
        return parsed.json();
    }

    private static @Nullable Object[] struct(Map<?, ?> object, ColumnType to, Conversion.Terms terms) {
        List<String> names = to.children().stream().map(Column::name).toList();
        @Nullable Object[] fields = new Object[names.size()];
        Set<String> filled = new HashSet<>();
        object.forEach((key, item) -> {
            String name = ColumnNames.find(key.toString(), names);
            if (name == null || !filled.add(name)) {
                throw new Misfit("has the key " + key + ", for which " + to + " has no field");
            }
            fields[names.indexOf(name)] = convert(item, to.child(names.indexOf(name)), terms);
        });
        return fields;
    }
}
