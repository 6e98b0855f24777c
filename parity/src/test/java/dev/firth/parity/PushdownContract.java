package dev.firth.parity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database's proof is the one that {@link Encoder} gives for the rows that the source reads. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PushdownContract {
    Database database;

    abstract Database newDatabase();

    /** The names of the vectors that the engine leaves to Firth. */
    abstract Set<String> declined();

    /** For each column, a maker of random SQL values. */
    abstract List<Function<Random, String>> makers();

    @BeforeAll
    void create() {
        database = newDatabase();
        database.execute(ProofVector.setup(database.type()));
    }

    @TestFactory
    Stream<DynamicTest> theDatabaseWritesEachVector() {
        List<ProofVector> vectors = ProofVector.all()
                .filter(vector -> vector.sql(database.type()) != null)
                .toList();
        Source source = database.query(IntStream.range(0, vectors.size())
                .mapToObj(i -> vectors.get(i).sql(database.type()) + " AS c" + i)
                .collect(Collectors.joining(", ", "SELECT ", "")));
        return IntStream.range(0, vectors.size())
                .mapToObj(i -> DynamicTest.dynamicTest(
                        vectors.get(i).toString(),
                        () -> assertVector(
                                vectors.get(i), source, source.columns().get(i))))
                .onClose(source::close);
    }

    private void assertVector(ProofVector vector, Source source, Column column) {
        List<Cell> cells = List.of(vector.cell(column.type()));
        Object[] row = Database.rows(source.parts(List.of(column))).get(0);
        assertThat(new String(Encoder.row(cells, row), UTF_8)).as("as read").isEqualTo(vector.get("text"));

        Pushdown pushdown = Pushdown.of(source, new Projection(List.of(column), cells, List.of(), null));
        if (declined().contains(vector.toString())) {
            assertThat(((Pushdown.Declined) pushdown).reason()).contains("the column " + column.name());
            return;
        }
        assertThat(pushdown).isInstanceOf(Pushdown.Taken.class);
        Prover prover = ((Pushdown.Taken) pushdown).prover();
        String md5 = vector.get("md5");
        assertThat(prover.prove()).isEqualTo(new Proof(1, Long.parseUnsignedLong(md5.substring(0, 16), 16)));
        BitSet bucket = new BitSet();
        bucket.set(Integer.parseInt(md5.substring(28), 16));
        List<String> texts = new ArrayList<>();
        prover.forEachRow(bucket, encoded -> texts.add(new String(encoded, UTF_8)));
        assertThat(texts).containsExactly(vector.get("text"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomValuesGiveTheLocalProof(long seed) {
        Random random = new Random(seed);
        List<Function<Random, String>> makers = makers();
        StringJoiner rows = new StringJoiner(", ");
        for (int row = 0; row < 60; row++) {
            boolean nulls = row > 0;
            String values = makers.stream()
                    .map(maker -> nulls && random.nextInt(8) == 0 ? "NULL" : maker.apply(random))
                    .collect(Collectors.joining(", ", "(", ")"));
            rows.add(row % 20 == 0 ? values + ", " + values : values);
        }
        String names = IntStream.range(0, makers.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        database.execute("CREATE TABLE random_" + seed + " AS SELECT * FROM (VALUES " + rows + ") v (" + names + ")");
        try (Source source = database.table("random_" + seed)) {
            assertSameAsLocal(source, whole(source, seed == 1 ? List.of() : List.of(1, 0)));
        }
    }

    @Test
    void anEmptyTableHasTheEmptyProof() {
        try (Source source = database.query("SELECT 1 AS id WHERE 1 = 0")) {
            assertSameAsLocal(source, whole(source, List.of(0)));
        }
    }

    @Test
    void aThousandColumnsFit() {
        List<String> values = List.of(
                "i",
                "CAST(i AS varchar)",
                "CAST(i AS double precision)",
                "TIMESTAMP '2024-01-01 00:00:00.000001'",
                "CAST(i AS decimal(9,2))");
        database.execute(IntStream.range(0, 1000)
                .mapToObj(i -> values.get(i % values.size()) + " AS c" + i)
                .collect(Collectors.joining(", ", "CREATE TABLE wide AS SELECT ", " FROM (VALUES (1), (2)) v (i)")));
        try (Source source = database.table("wide")) {
            assertSameAsLocal(source, whole(source, List.of(0)));
        }
    }

    @Test
    void theFilterChoosesTheRowsOrThePushdownIsDeclined() {
        try (Source source = database.query("SELECT * FROM (VALUES (1), (2), (3)) v (id)")) {
            Projection all = whole(source, List.of(0));
            Function<String, Projection> above = limit -> new Projection(
                    all.columns(),
                    all.cells(),
                    all.key(),
                    new Condition.Compare(all.columns().get(0), Operator.GREATER, new BigDecimal(limit)));
            assertThat(assertSameAsLocal(source, above.apply("1")).rows()).isEqualTo(2);
            assertThat(Pushdown.of(source, above.apply("1e99999"))).isInstanceOf(Pushdown.Declined.class);
        }
    }

    @Test
    void fieldsFollowTheFormAndNotTheTable() {
        ProofVector struct = ProofVector.all()
                .filter(vector -> vector.toString().equals("struct"))
                .findFirst()
                .orElseThrow();
        try (Source source = database.query("SELECT " + struct.sql(database.type()) + " AS s")) {
            Cell own = whole(source, List.of()).cells().get(0);
            Cell absent = ProofVector.ownCell(ColumnType.NULL, -1);
            Cell turned = new Cell(
                    own.form(),
                    own.type(),
                    0,
                    List.of(own.children().get(1), absent, own.children().get(0)));
            assertSameAsLocal(source, new Projection(source.columns(), List.of(turned), List.of(), null));
        }
    }

    static Projection whole(Source source, List<Integer> key) {
        List<Cell> cells = source.columns().stream()
                .map(column -> ProofVector.ownCell(column.type(), 0))
                .toList();
        return new Projection(source.columns(), cells, key, null);
    }

    /** Holds all that a prover answers against sums made here. */
    static Proof assertSameAsLocal(Source source, Projection projection) {
        Pushdown pushdown = Pushdown.of(source, projection);
        assertThat(pushdown).isInstanceOf(Pushdown.Taken.class);
        Prover prover = ((Pushdown.Taken) pushdown).prover();
        List<Object[]> rows = Database.rows(
                projection.filter() == null
                        ? source.parts(projection.columns())
                        : ((Source.Filtering) source).parts(projection.columns(), projection.filter()));
        List<Cell> keyCells =
                projection.key().stream().map(projection.cells()::get).toList();
        Proof proof = Proof.EMPTY;
        Buckets buckets = new Buckets();
        Map<Integer, List<String>> texts = new TreeMap<>();
        Set<String> keys = new HashSet<>();
        long nullKeys = 0;
        for (Object[] row : rows) {
            byte[] encoded = Encoder.row(projection.cells(), row);
            Object[] keyValues = projection.key().stream().map(i -> row[i]).toArray();
            byte[] key = keyCells.isEmpty() ? encoded : Encoder.row(keyCells, keyValues);
            long hash = Digests.hash(Digests.md5().digest(encoded));
            int bucket = Digests.bucket(Digests.md5().digest(key));
            proof = proof.plus(new Proof(1, hash));
            buckets.add(bucket, 1, hash);
            texts.computeIfAbsent(bucket, unused -> new ArrayList<>()).add(new String(encoded, ISO_8859_1));
            keys.add(new String(key, ISO_8859_1));
            nullKeys += Arrays.asList(keyValues).contains(null) ? 1 : 0;
        }
        BitSet half = new BitSet();
        half.set(0, Buckets.COUNT / 2);
        BitSet others = new BitSet();
        texts.keySet().stream().filter(bucket -> !half.get(bucket)).forEach(others::set);
        for (BitSet chosen : List.of(half, others)) {
            List<String> fetched = new ArrayList<>();
            prover.forEachRow(chosen, encoded -> fetched.add(new String(encoded, ISO_8859_1)));
            assertThat(fetched)
                    .containsExactlyInAnyOrderElementsOf(chosen.stream()
                            .mapToObj(bucket -> texts.getOrDefault(bucket, List.of()))
                            .flatMap(List::stream)
                            .toList());
        }
        assertThat(prover.prove()).isEqualTo(proof);
        assertThat(prover.buckets().differingFrom(buckets).cardinality()).isZero();
        if (!keyCells.isEmpty()) {
            assertThat(prover.census()).isEqualTo(new KeyCensus(rows.size() - keys.size(), nullKeys));
        }
        return proof;
    }
}
