package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds keys of a load that a column's collation takes for one, so that one row would overwrite the other. Only keys
 * that are equal but for case, accents and trailing spaces are put to the database.
 */
final class GenericKeys implements AutoCloseable {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");

    private final GenericPlace place;
    private final List<GenericField> fields;
    private final List<Integer> key;
    private final boolean loose;
    private final Groups alike = new Groups();
    private final RowCodec codec = new RowCodec();

    GenericKeys(GenericPlace place, List<GenericField> fields, List<Integer> key) {
        this.place = place;
        this.fields = fields;
        this.key = key;
        this.loose = key.stream()
                .map(fields::get)
                .anyMatch(field -> field.type().kind() == Kind.STRING && !field.isCollated());
    }

    void add(List<@Nullable Object> row) {
        if (loose) {
            key.forEach(i -> codec.add(row.get(i) instanceof String text ? folded(text) : row.get(i)));
            byte[] folded = codec.take();
            key.forEach(i -> codec.add(row.get(i)));
            alike.add(folded, codec.take());
        }
    }

    private static String folded(String text) {
        String plain =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
        return Syntax.UPPER.apply(plain).stripTrailing();
    }

    /** Once the rows have been applied. */
    void requireDistinct(GenericRows rows) {
        for (Groups.Share share : alike.shares()) {
            share.forEach((folded, keys) -> {
                if (keys.size() > 1) {
                    LoadErrors.loading(place.session(), place.name(), () -> {
                        requireDistinct(keys, rows);
                        return true;
                    });
                }
            });
        }
    }

    private void requireDistinct(List<byte[]> keys, GenericRows rows) throws SQLException {
        Set<List<@Nullable String>> matched = new HashSet<>();
        for (byte[] encoded : keys) {
            List<@Nullable Object> values = RowCodec.decode(encoded);
            List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(fields.size(), null));
            for (int i = 0; i < key.size(); i++) {
                row.set(key.get(i), values.get(i));
            }
            for (List<@Nullable String> stored : rows.storedKeys(row)) {
                if (!matched.add(stored)) {
                    throw LoadErrors.sameKey(
                            place.name(),
                            Values.show(
                                    key.stream()
                                            .map(i -> fields.get(i).column().column())
                                            .toList(),
                                    values));
                }
            }
        }
    }

    @Override
    public void close() {
        alike.close();
    }
}
