package dev.firth.formats.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.variant.ImmutableMetadata;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantConverters;
import org.jspecify.annotations.Nullable;

/** Puts a shredded variant back together, as its metadata and its whole value. */
final class ShreddedVariant extends GroupConverter {
    private final GroupConverter parts;
    private final Consumer<Object> parent;
    private final List<Consumer<VariantBuilder>> steps = new ArrayList<>();
    private @Nullable ByteBuffer metadata;

    ShreddedVariant(FileField field, Consumer<Object> parent) {
        this.parent = parent;
        // The steps wait for the end, because a writer may store the value before the metadata that they need.
        this.parts = VariantConverters.newVariantConverter(
                field.type().asGroupType(), bytes -> metadata = bytes, steps::add);
    }

    @Override
    public Converter getConverter(int index) {
        return parts.getConverter(index);
    }

    @Override
    public void start() {
        steps.clear();
        parts.start();
    }

    @Override
    public void end() {
        parts.end();
        ByteBuffer names = Objects.requireNonNull(metadata);
        VariantBuilder builder = new VariantBuilder(new Names(names.slice()));
        steps.forEach(step -> step.accept(builder));
        parent.accept(new Object[] {
            Binary.fromConstantByteBuffer(names), Binary.fromConstantByteBuffer(builder.encodedValue())
        });
    }

    /**
     * The library asks for the key of every shredded field and takes it back if the row has no such field, in which
     * case the row's metadata need not have the key. The ID given for it is past the end, so that no reader could take
     * it for another key.
     */
    private static final class Names extends ImmutableMetadata {
        private final int absent;

        Names(ByteBuffer encoded) {
            super(encoded);
            this.absent = encoded.remaining();
        }

        @Override
        public int getOrInsert(String key) {
            try {
                return super.getOrInsert(key);
            } catch (IllegalArgumentException e) {
                return absent;
            }
        }
    }
}
