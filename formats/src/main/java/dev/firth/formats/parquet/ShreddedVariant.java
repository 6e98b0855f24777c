package dev.firth.formats.parquet;

import java.nio.ByteBuffer;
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
    private @Nullable ByteBuffer metadata;
    private @Nullable VariantBuilder builder;

    /** The field's metadata must come first, since the value is built as its parts arrive. */
    ShreddedVariant(FileField field, Consumer<Object> parent) {
        this.parent = parent;
        this.parts = VariantConverters.newVariantConverter(
                field.type().asGroupType(),
                names -> {
                    metadata = names;
                    builder = new VariantBuilder(new Names(names.slice()));
                },
                step -> step.accept(Objects.requireNonNull(builder)));
    }

    @Override
    public Converter getConverter(int index) {
        return parts.getConverter(index);
    }

    @Override
    public void start() {
        builder = null;
        parts.start();
    }

    @Override
    public void end() {
        parts.end();
        parent.accept(new Object[] {
            Binary.fromConstantByteBuffer(Objects.requireNonNull(metadata)),
            Binary.fromConstantByteBuffer(Objects.requireNonNull(builder).encodedValue())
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
