package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which values are equal across types, and which tables a sum of hashes must not take for equal. */
class EqualityTest extends CompareTestBase {
    private static final List<Object> ONE_NULL = Collections.singletonList(null);

    static Stream<Arguments> equalValues() {
        Map<String, Long> backward = new LinkedHashMap<>();
        backward.put("b", 2L);
        backward.put("a", 1L);
        return Stream.of(
                Arguments.of("byte", -7, "long", -7L),
                Arguments.of("long", Long.MIN_VALUE, "decimal(38,4)", new BigDecimal(Long.MIN_VALUE).setScale(4)),
                Arguments.of(
                        "decimal(5,1)", new BigDecimal("1.5"), "decimal(38,30)", new BigDecimal("1.5").setScale(30)),
                Arguments.of("decimal(9,2)", new BigDecimal("-0.01"), "decimal(18,6)", new BigDecimal("-0.010000")),
                Arguments.of("float", 0.1f, "double", (double) 0.1f),
                Arguments.of("float", Float.NaN, "double", Double.longBitsToDouble(0xFFF8_0000_0000_0123L)),
                Arguments.of("double", -0.0, "double", 0.0),
                Arguments.of("integer", 5, "double", 5.0),
                Arguments.of("decimal(3,1)", new BigDecimal("0.1"), "double", 0.1),
                Arguments.of("long", 1L << 62, "double", Math.pow(2, 62)),
                Arguments.of("date", LocalDate.of(1, 1, 1), "timestamp_ntz", LocalDateTime.of(1, 1, 1, 0, 0)),
                Arguments.of(
                        "map<string, integer>", new TreeMap<>(Map.of("a", 1, "b", 2)), "map<string, long>", backward),
                Arguments.of(
                        "struct<a integer, B string>",
                        Row.of("a", 1, "B", "x"),
                        "struct<b string, A long>",
                        Row.of("b", "x", "A", 1L)),
                Arguments.of("variant", new Variant(backward), "string", " {\"a\": 1.0, \"b\": 2e0}"),
                Arguments.of("variant", new Variant("é\n"), "string", "\"\\u00e9\\n\""),
                Arguments.of("variant", new Variant(null), "string", "null"),
                Arguments.of("variant", new Variant(List.of(1L, 2L)), "array<integer>", List.of(1, 2)));
    }

    static Stream<Arguments> differentValues() {
        return Stream.of(
                Arguments.of("string", "", "string", null),
                Arguments.of("string", "~", "string", null),
                Arguments.of("string", "a", "string", "A"),
                Arguments.of("string", "a", "string", "a "),
                Arguments.of("string", "\u00e9", "string", "e\u0301"),
                Arguments.of("binary", new Bytes(""), "binary", null),
                Arguments.of("long", 0L, "long", null),
                Arguments.of("boolean", false, "boolean", null),
                Arguments.of("decimal(38,2)", new BigDecimal("-0.01"), "decimal(38,2)", new BigDecimal("0.00")),
                Arguments.of("decimal(9,2)", new BigDecimal("1.00"), "integer", 100),
                Arguments.of("decimal(38,0)", BigDecimal.valueOf(2).pow(64), "decimal(38,0)", BigDecimal.ZERO),
                Arguments.of("float", 0.1f, "double", 0.1),
                Arguments.of("long", (1L << 53) + 1, "double", Math.pow(2, 53)),
                Arguments.of("double", Double.NaN, "double", null),
                Arguments.of("array<long>", List.of(), "array<long>", ONE_NULL),
                Arguments.of("array<long>", List.of(), "array<long>", null),
                Arguments.of("array<long>", List.of(1L, 2L), "array<long>", List.of(2L, 1L)),
                Arguments.of(
                        "array<array<long>>",
                        List.of(List.of(1L), List.of(2L)),
                        "array<array<long>>",
                        List.of(List.of(1L, 2L))),
                Arguments.of("array<string>", List.of("a", "b"), "array<string>", List.of("a1:b")),
                Arguments.of("map<string, string>", Map.of("a", "b"), "map<string, string>", Map.of("b", "a")),
                Arguments.of("struct<a long>", Row.of("a", null), "struct<a long>", null),
                Arguments.of("variant", new Variant(null), "variant", null),
                Arguments.of("variant", new Variant("1"), "string", "1"),
                Arguments.of("variant", new Variant("abc"), "string", "abc"),
                Arguments.of("variant", new Variant(Map.of("a", 2L)), "string", "{\"a\":1,\"a\":2}"));
    }

    @ParameterizedTest
    @MethodSource("equalValues")
    void equal(String leftType, Object left, String rightType, Object right) {
        assertBothHashes(one(leftType, left), one(rightType, right), "pass_clean 0/0/0");
    }

    @ParameterizedTest
    @MethodSource("differentValues")
    void different(String leftType, Object left, String rightType, Object right) {
        assertBothHashes(one(leftType, left), one(rightType, right), "fail_field 0/0/1");
    }

    @Test
    void pairsOfDuplicatesDoNotCancel() {
        assertBothHashes(tableOf("id long", 1L, 1L, 3L), tableOf("id long", 2L, 2L, 3L), "fail_field 2/2/0");
    }

    @Test
    void textCannotMoveAcrossTheEdgeOfAColumn() {
        String columns = "id long, a string, b string";
        assertBothHashes(tableOf(columns, 1L, "ab", "c"), tableOf(columns, 1L, "a", "bc"), "fail_field 0/0/1");
    }

    @Test
    void columnsMatchByNameAndNotByPosition() {
        DeltaTable left = tableOf("id long, a long, b long", 1L, 2L, 3L);

        assertBothHashes(left, tableOf("B long, A long, ID long", 3L, 2L, 1L), "pass_clean 0/0/0");
        assertBothHashes(left, tableOf("id long, b long, a long", 1L, 2L, 3L), "fail_field 0/0/1");
    }

    @Test
    void theProofIsTheSameWithAndWithoutAKeyAndOnEitherSide() {
        DeltaTable one = tableOf("id long, Word string", 1L, "a", 2L, "b");
        DeltaTable other = tableOf("word string, ID integer", "b", 2, "a", 1);

        assertThat(compare(one, other).left().proof())
                .isEqualTo(compare(other, one, byId()).left().proof());
    }

    @Test
    void theMd5ProofIsThatOfTheCanonicalText() {
        DeltaTable table = tableOf("id long, word string", 1L, "a", 2L, null);

        // The first 16 digits of md5sum for the texts 1;1:a and 2;~
        assertThat(compare(table, table, options().portableHash(true)).left().proof())
                .isEqualTo(HexFormat.of().toHexDigits(0xe2f8af8e4159c9a7L + 0xdeee823643475591L));
    }

    @Test
    void brokenUtf8IsComparedByItsBytes() {
        Path left = folder.resolve("left.parquet");
        Path right = folder.resolve("right.parquet");
        String schema = "message m { required int64 id; required binary v (STRING); }";
        ParquetFiles.write(left, schema, Map.of(), List.of(Row.of("id", 1L, "v", new Bytes("ff"))));
        ParquetFiles.write(right, schema, Map.of(), List.of(Row.of("id", 1L, "v", new Bytes("fe"))));

        assertBothHashes(left, right, "fail_field 0/0/1");
        assertThat(compare(left, right, byId()).differences().get(0).right()).containsEntry("v", "x'fe'");
    }

    @Test
    void aZoneOnOneSideOnlyIsSaid() {
        CompareReport report = compare(
                one("timestamp", Instant.parse("2026-01-01T10:00:00Z")),
                one("timestamp_ntz", LocalDateTime.of(2026, 1, 1, 10, 0)));

        assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(report.warnings()).singleElement().asString().contains("time zone on one side only");
    }

    @Test
    void aSecondRuleForAColumnDoesNotRelaxTheFirst() {
        DeltaTable table = tableOf("id long, price double, photo binary", 1L, 1.5, new byte[] {1});
        for (UnaryOperator<CompareOptions> twice : List.<UnaryOperator<CompareOptions>>of(
                given -> given.tolerate("price", "0.01").tolerate("price", "100"),
                given -> given.tolerate("price", "0.01").tolerate("PRICE", "100"),
                given -> given.binary("photo", BinaryMode.HASH).binary("photo", BinaryMode.SKIP),
                given -> given.binary("photo", BinaryMode.HASH).binary("PHOTO", BinaryMode.SKIP),
                given -> given.binary(null, BinaryMode.BYTES).binary(null, BinaryMode.SKIP))) {
            assertRefused(ErrorCode.USAGE, () -> compare(table, table, twice.apply(byId())))
                    .hasMessageContaining(" two ");
        }
        assertThat(compare(table, table, byId().tolerate("price", "1").tolerate("PRICE", "1"))
                        .status())
                .isEqualTo(Status.PASS_CLEAN);
    }

    @Test
    void everyDifferenceOfSchemaIsNamed() {
        CompareReport report = compare(
                table("id long, gone date, kind string, s struct<a long, b long>", List.of()),
                table("id long, kind long, s struct<a long, c long>, extra double", List.of()));

        assertThat(outcome(report)).isEqualTo("fail_schema");
        assertThat(report.schemaDifferences())
                .containsExactly(
                        new SchemaDifference("gone", "date", null),
                        new SchemaDifference("kind", "string", "bigint"),
                        new SchemaDifference("s.b", "bigint", null),
                        new SchemaDifference("s.c", null, "bigint"),
                        new SchemaDifference("extra", null, "double"));
    }

    @Test
    void bulkSpellingOfDecimalsIsThatOfSingleValues() {
        Random random = new Random(1);
        Encoder encoder = new Encoder();
        for (int i = 0; i < 20_000; i++) {
            long unscaled = i == 0
                    ? Long.MIN_VALUE
                    : (random.nextLong() >> random.nextInt(64)) / 1000 * (i % 2 == 0 ? 1000 : 7);
            ColumnType type = ColumnType.decimal(38, random.nextInt(25));
            Cell cell = new Cell(Form.of(Form.Shape.NUMBER), type, 0, List.of());
            encoder.clear();
            encoder.write(cell, new Vector.Longs(type, new long[] {unscaled}, null), 0);
            assertThat(encoder.toBytes())
                    .isEqualTo(Encoder.row(List.of(cell), BigDecimal.valueOf(unscaled, type.scale())));
        }
    }

    private DeltaTable one(String type, Object value) {
        return table("id long, v " + type, List.of(Row.of("id", 1L, "v", value)));
    }

    private static void assertBothHashes(Object left, Object right, String expected) {
        assertThat(outcome(compare(left, right, byId()))).isEqualTo(expected);
        assertThat(outcome(compare(right, left, byId().portableHash(true)))).isEqualTo(expected);
    }
}
