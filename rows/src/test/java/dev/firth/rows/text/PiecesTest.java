package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.BadRow;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Vector;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.rows.cluster.Wire;
import dev.firth.rows.text.Profile.Trait;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Bytes, small buffers, pieces, threads and a cluster change nothing: the reader of characters is the model. */
class PiecesTest extends TextFixture {
    private static final int SEEDS = Integer.getInteger("seeds", Boolean.getBoolean("thorough") ? 800 : 200);
    private static final Tuning MODEL = new Tuning(false, 1 << 16, 1L << 40, 1);
    private static final Set<Trait> ONLY_IF_ALL = Set.of(Trait.HEX, Trait.TRUTH, Trait.WITH_DIGIT, Trait.WITH_UNIT);
    private static final List<ColumnType> TYPES = List.of(
            ColumnType.STRING,
            ColumnType.BOOLEAN,
            ColumnType.LONG,
            ColumnType.of(Kind.INTEGER, 8),
            ColumnType.NUMBER,
            ColumnType.decimal(7, 2),
            ColumnType.decimal(38, 6),
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DATE,
            ColumnType.TIME,
            ColumnType.TIMESTAMP,
            ColumnType.of(Kind.TIMESTAMP, 3),
            ColumnType.INSTANT,
            ColumnType.BINARY);

    @Test
    void csvReadsTheSameAsBytesAndInPieces() {
        int split = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            RandomCsv csv = new RandomCsv(random);
            split += assertSame(write(".csv", csv.content()), csv.options, random, seed) ? 1 : 0;
        }
        assertThat(split).as("files that opened and were split").isGreaterThan(SEEDS / 3);
    }

    @Test
    void jsonLinesReadTheSameInPieces() {
        List<String> usual =
                List.of("{\"a\":1,\"b\":\"\u00e9\"}", "{\"b\":\"x\",\"c\":[1.50]}", "{\"d\":{\"e\":true}}", "{}", "");
        List<String> odd = List.of(
                "{\"a\":", "{\"a\":\"x\"}", "7", "{\"d\":\n{\"f\":1}}", "[\n{\"a\":2}\n]", "{\"z\":\"\\ud800\"}");
        int split = 0;
        for (int seed = 0; seed < SEEDS / 5; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder();
            for (int line = 0; line < 60; line++) {
                List<String> from = random.nextInt(60) == 0 ? odd : usual;
                text.append(from.get(random.nextInt(from.size()))).append(seed % 2 == 0 ? "\n" : "\r\n");
            }
            split += assertSame(write(".jsonl", text.toString().getBytes(UTF_8)), Map.of(), random, seed) ? 1 : 0;
        }
        assertThat(split).as("files that opened and were split").isGreaterThan(SEEDS / 15);
    }

    @Test
    void everyPieceFailsWithTheFirstBadValueOfTheFile() {
        String good = "1,2\n".repeat(100);
        ObjectInfo file = write(".csv", ("id,v\n" + good + "1,first\n" + good + "1,second\n").getBytes(UTF_8));
        List<Part> pieces = open(file, Map.of(), null, new Tuning(true, 64, 50, 2))
                .parts(List.of(new Column("v", ColumnType.LONG)))
                .get(0)
                .split();
        assertThat(pieces).hasSizeGreaterThan(10);
        assertRefused(
                () -> pieces.get(pieces.size() - 1).read(batch -> true),
                ErrorCode.MALFORMED_TEXT,
                "line 102",
                "'first' in column 'v'");
    }

    @Test
    void aRowTooLongForTheWindowIsReadAsCharacters() {
        String value = "x".repeat(9_000_000);
        assertThat(values(csv(column(",", "a", "b", "c", value, "d")), ColumnType.STRING).stream()
                        .map(text -> ((String) text).length()))
                .containsExactly(1, 1, 1, value.length(), 1);
    }

    @Test
    void packsOnlyWhatTheTypeHolds() {
        assertThat(vector("1.5", ColumnType.decimal(5, 2))).isInstanceOfSatisfying(Vector.Longs.class, longs -> {
            assertThat(longs.type()).isEqualTo(ColumnType.decimal(5, 2));
            assertThat(longs.values()[0]).isEqualTo(150);
        });
        assertThat(vector("x", ColumnType.STRING)).isInstanceOf(Vector.Slices.class);
        assertPlain("1.0051", ColumnType.decimal(5, 2), new BigDecimal("1.0051"));
        assertPlain("1000.5", ColumnType.decimal(5, 2), new BigDecimal("1000.5"));
        assertPlain("2147483648", ColumnType.INT, 2147483648L);
        assertPlain(
                "2024-03-14 10:00:00.0001",
                ColumnType.of(Kind.TIMESTAMP, 3),
                LocalDateTime.parse("2024-03-14T10:00:00.0001"));
        assertPlain("2024-03-14 10:00:00.0000001Z", ColumnType.INSTANT, Instant.parse("2024-03-14T10:00:00.0000001Z"));
    }

    @Test
    void knowsEveryDayOfFourCenturies() {
        ByteScalar scalar = new ByteScalar();
        for (LocalDate day = LocalDate.of(1800, 1, 1); day.getYear() < 2200; day = day.plusDays(1)) {
            if (scalar.moment((day + "        ").getBytes(UTF_8), 0, 10) == null || scalar.value != day.toEpochDay()) {
                throw new AssertionError(day + " was read as " + scalar.value);
            }
        }
    }

    private void assertPlain(String cell, ColumnType type, Object value) {
        assertThat(vector(cell, type))
                .isInstanceOfSatisfying(
                        Vector.Plain.class, plain -> assertThat(plain.get(0)).isEqualTo(value));
    }

    /** Of a file's only batch, whose arrays nothing reuses. */
    private Vector vector(String cell, ColumnType type) {
        List<Vector> vectors = new ArrayList<>();
        csv(column(",", cell))
                .parts(List.of(new Column("v", type)))
                .get(0)
                .read(batch -> vectors.addAll(batch.vectors()));
        return vectors.get(0);
    }

    /** True if the file had several pieces. */
    private static boolean assertSame(ObjectInfo file, Map<String, String> options, Random random, int seed) {
        Tuning tuning = new Tuning(true, 4 << random.nextInt(10), 16L << random.nextInt(7), 1 + random.nextInt(3));
        boolean rejects = random.nextInt(3) > 0;
        if (seed % 8 == 0) {
            Cluster cluster = new InProcessCluster(1, seed).unruly().tables().cluster();
            Crew crew = new Crew(cluster, null, read(options).rejectingTo(rejects ? row -> {} : null));
            tuning = new Tuning(true, tuning.bufferBytes(), Math.max(tuning.pieceBytes(), file.size() / 24), 1, crew);
        }
        List<String> expected = story(file, options, rejects, MODEL, seed);
        List<String> actual = story(file, options, rejects, tuning, seed);
        boolean split = actual.remove("split");
        for (int i = 0; i < expected.size(); i++) {
            assertThat(i < actual.size() ? actual.get(i) : null)
                    .as("seed %d, %s, %s, rejects %b", seed, options, tuning, rejects)
                    .isEqualTo(expected.get(i));
        }
        assertThat(actual).hasSameSizeAs(expected);
        return split;
    }

    /** All that can be learned of a file. */
    private static List<String> story(
            ObjectInfo file, Map<String, String> options, boolean rejects, Tuning tuning, int seed) {
        List<String> story = new ArrayList<>();
        List<BadRow> rejected = new ArrayList<>();
        TextSource source;
        try {
            source = open(file, options, rejects ? rejected::add : null, tuning);
        } catch (FirthException e) {
            return new ArrayList<>(List.of(e.code() + " " + e.getMessage()));
        }
        assertThat(rejected).isEmpty();
        story.add(source.columns() + " " + source.exactColumns() + " " + source.warnings());
        names(source).forEach(name -> story.add(describe(source.profile(name))));
        if (source.parts(List.of()).get(0).split().size() > 1) {
            story.add("split");
        }
        Random random = new Random(seed);
        List<List<Column>> reads = new ArrayList<>(List.of(source.columns(), source.exactColumns(), List.of()));
        for (int i = 0; i < 6 && !source.columns().isEmpty(); i++) {
            reads.add(List.of(new Column(
                    names(source).get(random.nextInt(names(source).size())), TYPES.get(random.nextInt(TYPES.size())))));
        }
        boolean failed = false;
        for (List<Column> wanted : reads) {
            Part whole = source.parts(wanted).get(0);
            try {
                (random.nextBoolean() ? whole.split() : List.of(whole)).forEach(part -> tell(part, wanted, story));
            } catch (FirthException e) {
                story.add(e.code() + " " + e.getMessage());
                failed = true;
            }
            rejected.forEach(row -> story.add(row.toString()));
            rejected.clear();
            // A read that fails may have warned of rows after the bad one.
            story.add(failed ? "" : new TreeSet<>(source.warnings()).toString());
        }
        return story;
    }

    private static void tell(Part part, List<Column> wanted, List<String> story) {
        part.read(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                StringBuilder line =
                        new StringBuilder(wanted + " " + batch.origin().line(row));
                for (int column = 0; column < wanted.size() && batch.shows(row); column++) {
                    Object value = batch.get(row, column);
                    boolean scaled = value instanceof BigDecimal
                            && wanted.get(column).type().precision() > 0;
                    line.append(value == null ? " " : " " + value.getClass().getSimpleName())
                            .append(
                                    scaled
                                            ? ((BigDecimal) value).stripTrailingZeros()
                                            : Arrays.deepToString(new Object[] {value}));
                }
                if (batch.shows(row)) {
                    story.add(line.toString());
                }
            }
            return true;
        });
    }

    private static String describe(Profile profile) {
        StringBuilder text = new StringBuilder(profile.contents() + " " + profile.firstText());
        for (Trait trait : Trait.values()) {
            text.append(
                    " " + trait + "=" + (ONLY_IF_ALL.contains(trait) ? profile.isAll(trait) : profile.count(trait)));
        }
        return text.toString();
    }

    private static TextSource open(
            ObjectInfo file, Map<String, String> options, Consumer<BadRow> rejects, Tuning tuning) {
        String format = TextFiles.formatOf(file.location().name());
        TextSource source =
                new TextSource(STORE, format, null, List.of(file), new TextOptions(options, "--read", rejects), tuning);
        // As an executor has it.
        return tuning.crew() == null
                ? source
                : (TextSource) Wire.read(Wire.write(Surveyed.of(source)), Surveyed.class)
                        .open(STORE, read(options).rejectingTo(rejects));
    }

    private static ReadOptions read(Map<String, String> options) {
        return new ReadOptions(null, null, null, options, "--read");
    }
}
