package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Writes small files and reads them back. */
abstract class TextFixture {
    static final ObjectStore STORE = Storage.local();

    @TempDir
    Path folder;

    private int written;

    ObjectInfo write(String extension, byte[] content) {
        try {
            return STORE.stat(Location.of(Files.write(folder.resolve("file" + written++ + extension), content)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Source.Untyped open(List<ObjectInfo> files, String... options) {
        Map<String, String> text = new HashMap<>();
        for (String option : options) {
            text.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        String format = TextFiles.formatOf(files.get(0).location().name());
        return TextFiles.open(STORE, format, null, files, new ReadOptions(null, null, null, text, "--left-read"));
    }

    Source.Untyped open(String extension, byte[] content, String... options) {
        return open(List.of(write(extension, content)), options);
    }

    Source.Untyped csv(String content, String... options) {
        return open(".csv", content.getBytes(UTF_8), options);
    }

    Source.Untyped json(String content, String... options) {
        return open(".json", content.getBytes(UTF_8), options);
    }

    static List<String> names(Source source) {
        return source.columns().stream().map(Column::name).toList();
    }

    static List<List<Object>> rows(Source source, List<Column> wanted) {
        List<List<Object>> rows = new ArrayList<>();
        for (Part part : source.parts(wanted)) {
            part.read(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    List<Object> values = new ArrayList<>();
                    for (int column = 0; column < wanted.size(); column++) {
                        values.add(batch.get(row, column));
                    }
                    rows.add(values);
                }
                return true;
            });
        }
        return rows;
    }

    /** Every column as text. */
    static List<List<Object>> texts(Source source) {
        return rows(
                source,
                names(source).stream()
                        .map(name -> new Column(name, ColumnType.STRING))
                        .toList());
    }

    /** The column named v. */
    static List<Object> values(Source source, ColumnType type) {
        return rows(source, List.of(new Column("v", type))).stream()
                .map(row -> row.get(0))
                .toList();
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** A file whose column v has these cells, as they are. */
    static String column(String delimiter, String... cells) {
        StringBuilder text = new StringBuilder("id" + delimiter + "v\n");
        for (int i = 0; i < cells.length; i++) {
            text.append(i).append(delimiter).append(cells[i]).append('\n');
        }
        return text.toString();
    }

    /** JSON lines whose key v has these values. */
    static String lines(String... values) {
        return String.join(
                "",
                Arrays.stream(values).map(value -> "{\"v\":" + value + "}\n").toList());
    }

    static void assertRefused(Runnable action, ErrorCode code, String... words) {
        FirthException refusal = catchThrowableOfType(FirthException.class, action::run);
        assertThat(refusal).as("a refusal").isNotNull();
        assertThat(refusal.getMessage() + "\n" + refusal.hint()).contains(words);
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
    }

    static void assertWarns(Source source, String... words) {
        assertThat(String.join("\n", source.warnings())).contains(words);
    }
}
