package dev.firth.rows.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Random edits to good files. Each result is read or refused, and none is a crash. */
class DamagedTextTest extends TextFixture {
    private static final int ROUNDS = Integer.getInteger("seeds", 400);
    private static final String MARKS = ",;\t|\"'\\\n\r .-+:/()[]{}eETZ0019 xN#\u00a0\u0000";
    private static final List<String> CELLS = List.of(
            "-1,234.5e3",
            "1.234,5",
            "(12)",
            "2024-03-14T10:00:00.5+01:00",
            "Thu, 14 Mar 2024 3:04 PM",
            "14.03.2024",
            "+999999999-12-31 23:59-18",
            "10:00:00",
            "q80=",
            "\\xabcd",
            "[[1,2],{\"key\":1}]",
            "{\"1\":1e9}",
            "-inf");
    private static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.LONG,
            ColumnType.NUMBER,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DATE,
            ColumnType.TIME,
            ColumnType.TIMESTAMP,
            ColumnType.INSTANT,
            ColumnType.BINARY,
            ColumnType.VARIANT,
            ColumnType.map(ColumnType.INT, ColumnType.FLOAT));

    private final Random random = new Random(11);

    @Test
    void aDamagedCsvLosesNoValueUnsaid() {
        String good = "id,name,price\n1,\"Ann, A\",1.5\n2,Bob,\n3,Cy,2.5\n";
        for (int round = 0; round < ROUNDS; round++) {
            readOrRefuse(damage(good), content -> {
                Source source = csv(content);
                String read = names(source) + " " + texts(source);
                if (source.warnings().isEmpty()) {
                    assertThat(read.replaceAll("\\D", "")).as(content).isEqualTo(content.replaceAll("\\D", ""));
                }
                rows(source, source.columns());
            });
        }
    }

    @Test
    void damagedJsonIsReadOrRefused() {
        String good = "{\"data\":[{\"a\":1.5e3,\"b\":[true,{\"c\":null}]},\n{\"a\":-2,\"b\":\"x\"}],\"count\":2}";
        for (int round = 0; round < ROUNDS; round++) {
            readOrRefuse(damage(good), content -> {
                Source source = json(content);
                assertThat(rows(source, source.columns())).hasSameSizeAs(texts(source));
            });
        }
    }

    @Test
    void aDamagedValueIsReadOrRefusedAsEveryType() {
        for (int round = 0; round < ROUNDS; round++) {
            String cell = damage(CELLS.get(round % CELLS.size()));
            Source source = csv(column(",", '"' + cell.replace("\"", "\"\"") + '"'), "delimiter=,", "zone=Asia/Tokyo");
            for (ColumnType type : TYPES) {
                readOrRefuse(
                        cell,
                        text -> assertThat(rows(source, List.of(new Column("v", type))))
                                .hasSize(1));
            }
        }
    }

    private String damage(String good) {
        StringBuilder text = new StringBuilder(good);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            String mark = random.nextInt(3) == 0 ? "" : String.valueOf(MARKS.charAt(random.nextInt(MARKS.length())));
            text.replace(at, at + random.nextInt(2), mark);
        }
        return text.toString();
    }

    private static void readOrRefuse(String content, Consumer<String> read) {
        try {
            read.accept(content);
        } catch (FirthException e) {
            assertThat(e.code().isRefusal()).as(content).isTrue();
            assertThat(e.getMessage()).as(content).containsPattern(", line [1-9]");
        } catch (RuntimeException e) {
            throw new AssertionError("Crashed on " + content, e);
        }
    }
}
