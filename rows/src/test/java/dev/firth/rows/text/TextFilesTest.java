package dev.firth.rows.text;

import static dev.firth.storage.ErrorCode.CORRUPT_FILE;
import static dev.firth.storage.ErrorCode.MALFORMED_TEXT;
import static dev.firth.storage.ErrorCode.SOURCE_CHANGED;
import static dev.firth.storage.ErrorCode.USAGE;
import static dev.firth.storage.ErrorCode.WRONG_FORMAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.storage.ObjectInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes, names, folders and options. */
class TextFilesTest extends TextFixture {
    @ParameterizedTest
    @CsvSource({
        "UTF-8,表",
        "UTF-16,表",
        "UTF-16BE,表",
        "UTF-32,表",
        "UTF-32BE,表",
        "BIG5,表",
        "EUC-JP,表",
        "EUC-KR,한",
        "GB18030,表",
        "ISO-2022-JP,表",
        "ISO-2022-KR,한",
        "ISO-8859-1,é",
        "ISO-8859-2,ř",
        "ISO-8859-5,ж",
        "ISO-8859-6,ش",
        "ISO-8859-7,λ",
        "ISO-8859-8,ש",
        "ISO-8859-9,ğ",
        "WINDOWS-1250,ř",
        "WINDOWS-1251,ж",
        "WINDOWS-1252,€",
        "WINDOWS-1253,λ",
        "WINDOWS-1254,ğ",
        "WINDOWS-1255,ש"
    })
    void readsANamedEncoding(String encoding, String letter) {
        byte[] content = column(",", letter).getBytes(Charset.forName(encoding));
        assertThat(values(open(".csv", content, "encoding=" + encoding), ColumnType.STRING))
                .containsExactly(letter);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void findsUnicodeWithOrWithoutAMark(String encoding) {
        Charset charset = Charset.forName(encoding);
        for (String mark : List.of("", "\uFEFF")) {
            Source csv = open(".csv", (mark + column("\t", "é表")).getBytes(charset));
            Source json = open(".json", (mark + lines("\"é表\"")).getBytes(charset));
            assertThat(texts(csv)).containsExactly(row("0", "é表"));
            assertThat(texts(json)).containsExactly(row("é表"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void findsTheByteOrderOfTextWithLittleAscii(String encoding) {
        String word = "表".repeat(40);
        byte[] content = column(",", word).getBytes(Charset.forName(encoding));
        assertThat(values(open(".csv", content, "encoding=" + encoding.substring(0, 6)), ColumnType.STRING))
                .containsExactly(word);
    }

    @Test
    void assumesTheWesternCodePageOnlyForWesternText() {
        String start = "id,v\n" + "1,plain\n".repeat(200_000);
        Source western = open(".csv", (start + "2,ação €\n").getBytes(Encodings.WESTERN));
        assertThat(values(western, ColumnType.STRING)).endsWith("ação €");
        assertWarns(western, "windows-1252");

        byte[] russian = (start + "2,привет\n").getBytes(Charset.forName("windows-1251"));
        assertRefused(() -> open(".csv", russian), MALFORMED_TEXT, "line 200002", "encoding=");
        byte[] damaged = "id,v\r\n1,\u00c3\u00a9\r\n2,\u00e9\r\n".getBytes(ISO_8859_1);
        assertRefused(() -> open(".csv", damaged), MALFORMED_TEXT, "line 3", "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst", "deflate", "raw.deflate"})
    void unpacksAndNoticesACut(String kind) throws IOException {
        String extension = ".csv." + kind.replace("raw.", "");
        byte[] packed = pack(kind, column(",", "a", "b"));
        assertThat(values(open(extension, packed), ColumnType.STRING)).containsExactly("a", "b");
        byte[] cut = Arrays.copyOf(packed, packed.length - 3);
        assertRefused(() -> open(extension, cut), CORRUPT_FILE, "cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst"})
    void readsEveryMemberOfAJoinedArchive(String kind) throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(pack(kind, lines("1")));
        joined.write(pack(kind, lines("2")));
        assertThat(values(open(".jsonl." + kind, joined.toByteArray()), ColumnType.LONG))
                .containsExactly(1L, 2L);
    }

    @Test
    void tellsFormats() throws IOException {
        assertThat(List.of("a.CSV", "a.tsv.GZ", "a.txt", "a.json.psv.zst"))
                .allMatch(name -> "csv".equals(TextFiles.formatOf(name)));
        assertThat(List.of("a.Json", "a.jsonl.bz2", "a.ndjson.deflate"))
                .allMatch(name -> "json".equals(TextFiles.formatOf(name)));
        assertThat(List.of("csv", "a.gz", "a.csv.parquet")).allMatch(name -> TextFiles.formatOf(name) == null);

        byte[] noise = new byte[512];
        new Random(1).nextBytes(noise);
        assertThat(TextFiles.sniff(noise)).isNull();
        assertThat(TextFiles.sniff("[id],[name]\n".getBytes(UTF_8))).isEqualTo("csv");
        assertThat(TextFiles.sniff("\uFEFF[\n {\"a\": 1".getBytes(UTF_16LE))).isEqualTo("json");
        assertThat(TextFiles.sniff(pack("gz", lines("1")))).isEqualTo("json");
        assertRefused(() -> open(".csv", noise), WRONG_FORMAT, "binary");
        assertRefused(() -> csv("PK\u0003\u0004rest"), WRONG_FORMAT, "Excel");
    }

    @Test
    void matchesTheColumnsOfFilesByName() {
        Source folder = open(List.of(
                write(".csv", "id,v\n1,1.5\n".getBytes(UTF_8)),
                write(".csv", new byte[0]),
                write(".csv", "v;id;more\n2,5;2;x\n".getBytes(UTF_8))));
        assertThat(folder.parts(List.of())).hasSize(3).allMatch(part -> part.identity() == null);
        assertThat(rows(folder, folder.columns())).hasToString("[[1, 1.5, null], [2, 2.5, x]]");
        assertWarns(folder, "file0.csv lacks the column 'more'");
    }

    @Test
    void noticesAFileThatChanges() {
        ObjectInfo file = write(".csv", column(",", "a").getBytes(UTF_8));
        Source source = open(List.of(file));
        for (String content : List.of(column(",", "a", "b"), column(",", "a", "b,broken"))) {
            STORE.put(file.location(), content.getBytes(UTF_8));
            assertRefused(() -> texts(source), SOURCE_CHANGED, "changed");
        }
        STORE.put(file.location(), column(",", "longer").getBytes(UTF_8));
        assertThat(open(List.of(STORE.stat(file.location()))).mark()).isNotEqualTo(source.mark());
    }

    @Test
    void stopsWhenTheConsumerDoes() {
        List<Integer> sizes = new ArrayList<>();
        csv("a,b\n" + "1,x\n".repeat(5000)).parts(List.of()).get(0).read(batch -> !sizes.add(batch.size()));
        assertThat(sizes).containsExactly(2048);
    }

    @Test
    void refusesBadOptions() {
        assertRefused(() -> csv("", "sep=;"), USAGE, "--left-read has no option 'sep'", "delimiter, row-delimiter");
        for (String option : List.of(
                "header=maybe",
                "quote=ab",
                "skip-lines=-1",
                "encoding=klingon",
                "zone=Mars",
                "date-format=bb",
                "quote.a=x")) {
            assertRefused(() -> csv("", option), USAGE, option.split("[=.]", 2)[0]);
        }
        assertRefused(() -> csv("", "delimiter=\""), USAGE, "also the quote");
        assertWarns(csv("a\nx\n", "decimal.b=comma"), "'b', which is no column");
    }

    private static byte[] pack(String kind, String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = switch (kind) {
            case "gz" -> new GZIPOutputStream(packed);
            case "bz2" -> new BZip2CompressorOutputStream(packed);
            case "zst" -> new ZstdOutputStream(packed);
            default -> new DeflaterOutputStream(packed, new Deflater(6, kind.startsWith("raw")));
        }) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
