package dev.firth.rows.files;

import dev.firth.rows.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes CSV or JSON from batches. */
public final class TextFormat implements BatchEncoder.Format {
    private final TextStyle style;
    private final List<Column> columns;
    private final Consumer<String> formulas;
    private final @Nullable EarlierText earlier;

    /**
     * For values that are known to fit.
     *
     * @param format {@code csv} or {@code json}
     * @param settings as a file sink takes them
     */
    public TextFormat(String format, Map<String, String> settings, List<Column> columns) {
        this(TextStyle.of(new SinkSettings(format, settings), "", TextCompression.NONE), columns, column -> {}, null);
    }

    /** @param earlier the file whose rows come first */
    TextFormat(TextStyle style, List<Column> columns, Consumer<String> formulas, @Nullable EarlierText earlier) {
        this.style = style;
        this.columns = List.copyOf(columns);
        this.formulas = formulas;
        this.earlier = earlier;
    }

    @Override
    public BatchEncoder start(OutputStream out) throws IOException {
        CsvStyle csv = style.csv();
        RowText text = csv == null
                ? new JsonText(style.array(), style.document() != null, style.cells(), columns)
                : new CsvText(csv, style.cells(), columns, formulas);
        return new TextEncoder(style, text, earlier, out);
    }
}
