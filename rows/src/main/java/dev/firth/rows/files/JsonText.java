package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import java.util.ArrayList;
import java.util.List;

/** An object on each line, alone or in one array. A variant's key is left out for NULL, since null is one of its values. */
final class JsonText implements RowText {
    private final boolean array;
    private final boolean documents;
    private final Cells cells;
    private final List<Column> columns;
    private final List<byte[]> keys = new ArrayList<>();

    /** @param documents whether a row is the value of its only column, with no object around it */
    JsonText(boolean array, boolean documents, Cells cells, List<Column> columns) {
        this.documents = documents;
        this.array = array;
        this.cells = cells;
        this.columns = columns;
        for (Column column : columns) {
            StringBuilder key = new StringBuilder();
            Cells.quote(column.name(), key);
            keys.add(key.append(':').toString().getBytes(UTF_8));
        }
    }

    @Override
    public void begin(Bytes out) {
        if (array) {
            out.write('[');
        }
    }

    @Override
    public void row(Batch batch, int row, boolean first, Bytes out) {
        if (array) {
            if (!first) {
                out.write(',');
            }
            out.write('\n');
        }
        if (documents) {
            value(columns.get(0).type(), batch.vectors().get(0), row, out);
        } else {
            object(batch, row, out);
        }
        if (!array) {
            out.write('\n');
        }
    }

    private void object(Batch batch, int row, Bytes out) {
        out.write('{');
        int start = out.size();
        for (int i = 0; i < columns.size(); i++) {
            ColumnType type = columns.get(i).type();
            Vector vector = batch.vectors().get(i);
            if (type.kind() != ColumnType.Kind.VARIANT || !vector.isNull(row)) {
                if (out.size() > start) {
                    out.write(',');
                }
                out.write(keys.get(i));
                value(type, vector, row, out);
            }
        }
        out.write('}');
    }

    @Override
    public String end() {
        return array ? "\n]\n" : "";
    }

    private void value(ColumnType type, Vector vector, int row, Bytes out) {
        if (vector instanceof Vector.Coded coded) {
            value(type, coded.dictionary(), coded.codes()[row], out);
        } else if (type.kind() == ColumnType.Kind.STRING
                && vector instanceof Vector.Slices slices
                && isPlain(slices, row)) {
            out.write('"');
            out.write(slices.bytes(), slices.starts()[row], slices.lengths()[row]);
            out.write('"');
        } else if (vector.isNull(row) || !cells.addDigits(vector, row, out)) {
            StringBuilder json = new StringBuilder();
            cells.json(type, vector.get(row), json);
            out.write(json.toString().getBytes(UTF_8));
        }
    }

    private static boolean isPlain(Vector.Slices slices, int row) {
        byte[] bytes = slices.bytes();
        int start = slices.starts()[row];
        for (int at = start + slices.lengths()[row] - 1; at >= start; at--) {
            if ((bytes[at] & 0xFF) < ' ' || bytes[at] == '"' || bytes[at] == '\\') {
                return false;
            }
        }
        return !slices.isNull(row);
    }
}
