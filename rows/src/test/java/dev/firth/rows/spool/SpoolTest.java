package dev.firth.rows.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SpoolTest {
    @Test
    void aShelfGivesItsPairsInOrderFromDiskAndMemoryAndAgain() {
        Random random = new Random(1);
        List<ByteBuffer> expected = new ArrayList<>();
        try (Shelf shelf = new Shelf(100)) {
            for (int i = 0; i < 500; i++) {
                byte[] key = new byte[random.nextInt(4)];
                byte[] value = new byte[random.nextInt(i % 20 == 0 ? 400 : 30)];
                random.nextBytes(key);
                random.nextBytes(value);
                shelf.add(key, value);
                expected.addAll(List.of(ByteBuffer.wrap(key), ByteBuffer.wrap(value)));
            }
            for (int pass = 0; pass < 2; pass++) {
                List<ByteBuffer> read = new ArrayList<>();
                shelf.forEach((key, value) -> read.addAll(List.of(ByteBuffer.wrap(key), ByteBuffer.wrap(value))));
                assertThat(read).isEqualTo(expected);
            }
            assertThat(shelf.count()).isEqualTo(500);
        }
    }

    @Test
    void groupsThatOutgrowMemoryGiveEachKeyOnceWithItsValuesInOrder() {
        Map<Integer, List<Integer>> expected = new HashMap<>();
        Map<Integer, List<Integer>> found = new ConcurrentHashMap<>();
        Random random = new Random(2);
        try (Groups groups = new Groups(0, 20_000)) {
            assertThat(groups.isEmpty()).isTrue();
            for (int i = 0; i < 40_000; i++) {
                // One key has more values than a shelf's buffer or the memory holds.
                int key = i % 2 == 0 ? -1 : random.nextInt(5000);
                groups.add(bytes(key), bytes(i));
                expected.computeIfAbsent(key, first -> new ArrayList<>()).add(i);
            }
            Workers.run(
                    groups.shares(),
                    () -> (share, goOn) -> share.forEach((key, values) -> assertThat(found.put(
                                    ByteBuffer.wrap(key).getInt(),
                                    values.stream()
                                            .map(value -> ByteBuffer.wrap(value).getInt())
                                            .toList()))
                            .isNull()));
        }
        assertThat(found).isEqualTo(expected);
    }

    @Test
    void everyKindOfValueComesBackAndNoTwoShareTheirBytes() {
        List<Object> values = Arrays.asList(
                null,
                true,
                false,
                0L,
                1L,
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                BigDecimal.ONE,
                new BigDecimal("100"),
                new BigDecimal("-1e-300"),
                new BigDecimal("1e+300"),
                0.0,
                -0.0,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                1f,
                -0f,
                Float.NaN,
                "",
                "a",
                "\0\uD83D\uDE00".repeat(200),
                new byte[0],
                new byte[] {'a'},
                LocalDate.MIN,
                LocalDate.MAX,
                LocalTime.MAX,
                LocalDateTime.MIN,
                LocalDateTime.MAX,
                Instant.MIN,
                Instant.MAX,
                Instant.ofEpochSecond(-1, 1),
                new Variant(null),
                new Variant(Map.of("a", List.of(1L, "x"))),
                List.of(),
                Arrays.asList((Object) null),
                new Object[0],
                new Object[] {1L, List.of("a")});
        RowCodec codec = new RowCodec();
        values.forEach(codec::add);

        assertThat(Arrays.deepEquals(RowCodec.decode(codec.take()).toArray(), values.toArray()))
                .isTrue();
        assertThat(values.stream().map(value -> ByteBuffer.wrap(codec.add(value).take())))
                .doesNotHaveDuplicates();
    }

    @Test
    void equalValuesHaveEqualBytes() {
        RowCodec codec = new RowCodec();

        assertThat(codec.add(new BigDecimal("1.500"))
                        .add(new BigDecimal("0.00"))
                        .take())
                .isEqualTo(codec.add(new BigDecimal("1.5")).add(BigDecimal.ZERO).take());
        assertThat(codec.add(Variant.parse("{\"a\":1,\"b\":2}")).take())
                .isEqualTo(codec.add(Variant.parse("{\"b\":2,\"a\":1}")).take());
        assertThat(codec.add("ab").add("c").take())
                .isNotEqualTo(codec.add("a").add("bc").take());
    }

    private static byte[] bytes(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
