package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Seeded types and schemas.
 *
 * <p>Every schema starts with {@link #KEY} and every struct with {@link #ANCHOR}, which a history never drops: engines
 * disagree on whether a struct is null when a file has none of its present fields.
 */
final class RandomSchemas {
    static final String KEY = "id";
    static final String ANCHOR = "k";

    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f", "Mixed", "ünï", "order", "x1");
    private static final List<String> MAPPED_NAMES = List.of("with space", "a,b;c", "(x)=y");

    private final RandomValues random;
    private final boolean variants;
    private final boolean collectionsOfStructsOnly;

    RandomSchemas(RandomValues random, boolean variants, boolean collectionsOfStructsOnly) {
        this.random = random;
        this.variants = variants;
        this.collectionsOfStructsOnly = collectionsOfStructsOnly;
    }

    record Layout(String columns, List<String> partitionColumns) {}

    Layout layout(boolean mapped) {
        List<Field> fields = new ArrayList<>(List.of(new Field(KEY, Primitive.LONG, random.chance(50))));
        for (int left = 2 + random.below(4); left > 0; left--) {
            fields.add(new Field(freshName(new Struct(fields), mapped), type(2, mapped), random.chance(85)));
        }
        List<String> partitionColumns = new ArrayList<>();
        for (int left = random.pick(List.of(0, 0, 1, 1, 2)); left > 0; left--) {
            String name = freshName(new Struct(fields), mapped);
            fields.add(random.below(fields.size() + 1), new Field(name, leaf(), true));
            partitionColumns.add(name);
        }
        String struct = new Struct(fields).toString();
        return new Layout(struct.substring("struct<".length(), struct.length() - 1), partitionColumns);
    }

    /** A name that the struct lacks. The pool is small, so names come back after a drop or a rename. */
    String freshName(Struct struct, boolean mapped) {
        String name = random.pick(mapped && random.chance(20) ? MAPPED_NAMES : NAMES);
        while (struct.names().contains(name)) {
            name += "_";
        }
        return name;
    }

    DeltaType type(int depth, boolean mapped) {
        if (depth == 0 || random.chance(60)) {
            return variants && random.chance(15) ? Primitive.VARIANT : leaf();
        }
        int shape = random.below(4);
        if (shape < 2) {
            return struct(depth, mapped);
        }
        DeltaType inner = collectionsOfStructsOnly ? struct(depth, mapped) : type(depth - 1, mapped);
        return shape == 2
                ? new ArrayOf(inner, random.chance(80))
                : new MapOf(
                        random.pick(List.of(Primitive.STRING, Primitive.INTEGER, Primitive.DATE)),
                        inner,
                        random.chance(80));
    }

    private Struct struct(int depth, boolean mapped) {
        List<Field> fields = new ArrayList<>(List.of(new Field(ANCHOR, leaf(), random.chance(85))));
        for (int left = random.below(3); left > 0; left--) {
            fields.add(new Field(freshName(new Struct(fields), mapped), type(depth - 1, mapped), true));
        }
        return new Struct(fields);
    }

    private DeltaType leaf() {
        if (random.chance(12)) {
            return random.pick(List.of(
                    new Decimal(5, 2), new Decimal(9, 0), new Decimal(18, 8), new Decimal(20, 2), new Decimal(38, 18)));
        }
        return random.pick(Arrays.stream(Primitive.values())
                .filter(type -> type != Primitive.VARIANT)
                .toList());
    }

    /** Types that Delta lets this one widen to. */
    static List<DeltaType> widenings(DeltaType type) {
        if (type instanceof Decimal decimal) {
            return decimal.precision() > 32
                    ? List.of()
                    : List.of(
                            new Decimal(decimal.precision() + 6, decimal.scale()),
                            new Decimal(decimal.precision() + 4, decimal.scale() + 2));
        } else if (!(type instanceof Primitive)) {
            return List.of();
        }
        return switch ((Primitive) type) {
            case BYTE -> List.of(Primitive.SHORT, Primitive.INTEGER, Primitive.LONG, Primitive.DOUBLE);
            case SHORT -> List.of(Primitive.INTEGER, Primitive.LONG, new Decimal(10, 0));
            case INTEGER -> List.of(Primitive.LONG, Primitive.DOUBLE, new Decimal(12, 2));
            case LONG -> List.of(new Decimal(22, 2));
            case FLOAT -> List.of(Primitive.DOUBLE);
            case DATE -> List.of(Primitive.TIMESTAMP_NTZ);
            default -> List.of();
        };
    }
}
