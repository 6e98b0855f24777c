package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.Vector;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes batches on its caller's thread, and hands on whole rows, so that several writers can feed one COPY. */
final class PostgresWriter implements BatchWriter {
    private static final int CHUNK_BYTES = 128 << 10;

    private final PostgresEncoder encoder = new PostgresEncoder();
    private final PostgresEncoder.Outlet outlet;
    private final Input[] inputs;
    private final @Nullable Action tag;
    private final boolean[] nulls;

    /** One column of the batch at hand, with the form of its vector looked at once. */
    private static final class Input {
        private final PostgresStored type;
        private final Wire wire;
        private final boolean wanted;
        private int @Nullable [] codes;
        private Vector.@Nullable Longs longs;
        private Vector.@Nullable Slices slices;
        private Vector any = new Vector.Constant(null);
        private int scale;

        Input(PostgresStored type, boolean wanted) {
            this.type = type;
            this.wire = type.wire();
            this.wanted = wanted;
        }

        void take(Vector vector) {
            codes = vector instanceof Vector.Coded coded ? coded.codes() : null;
            any = vector instanceof Vector.Coded coded ? coded.dictionary() : vector;
            longs = any instanceof Vector.Longs packed && wire != Wire.MONEY ? packed : null;
            slices = any instanceof Vector.Slices packed && wire != Wire.UUID ? packed : null;
            scale = longs == null ? 0 : longs.type().scale();
        }
    }

    /**
     * @param wanted the columns whose values mean something. The others are sent as NULL
     * @param tag sent as a last field, to a staging table
     * @param nulls in which it marks each wanted column that had a NULL, before the row is sent
     */
    PostgresWriter(
            List<PostgresStored> types,
            IntPredicate wanted,
            @Nullable Action tag,
            boolean[] nulls,
            PostgresEncoder.Outlet outlet) {
        this.inputs = IntStream.range(0, types.size())
                .mapToObj(i -> new Input(types.get(i), wanted.test(i)))
                .toArray(Input[]::new);
        this.tag = tag;
        this.nulls = nulls;
        this.outlet = outlet;
    }

    @Override
    public void write(Batch batch) {
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i].wanted) {
                inputs[i].take(batch.vectors().get(i));
            }
        }
        int code = tag == null ? 0 : PostgresMerge.code(tag);
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                row(row, code);
                if (encoder.size() >= CHUNK_BYTES) {
                    encoder.drain(outlet);
                }
            }
        }
    }

    private void row(int row, int code) {
        encoder.startRow(inputs.length + (tag == null ? 0 : 1));
        for (int i = 0; i < inputs.length; i++) {
            Input input = inputs[i];
            if (!field(input, input.codes == null ? row : input.codes[row])) {
                encoder.absent();
                if (input.wanted && !nulls[i]) {
                    nulls[i] = true;
                }
            }
        }
        if (tag != null) {
            encoder.packed(Wire.INT2, code, 0);
        }
    }

    /** Returns false for NULL, of which it writes nothing. */
    private boolean field(Input input, int at) {
        Vector.Longs longs = input.longs;
        Vector.Slices slices = input.slices;
        if (longs != null) {
            if (longs.isNull(at)) {
                return false;
            }
            encoder.packed(input.wire, longs.values()[at], input.scale);
        } else if (slices != null) {
            if (slices.isNull(at)) {
                return false;
            }
            encoder.slice(slices.bytes(), slices.starts()[at], slices.lengths()[at]);
        } else {
            Object value = input.any.get(at);
            if (value == null) {
                return false;
            }
            encoder.plain(input.type, value);
        }
        return true;
    }

    @Override
    public void finish() {
        encoder.drain(outlet);
    }
}
