package dev.firth.rows.text;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens CSV and JSON files. */
public final class TextFiles {
    static final String CSV = "csv";
    static final String JSON = "json";

    private static final Pattern EXTENSION =
            Pattern.compile("\\.(csv|tsv|txt|psv|json|jsonl|ndjson)(?:\\.(?:gz|bz2|deflate|zst))?$");
    private static final Pattern JSON_START =
            Pattern.compile("\\s*+(?:\\[\\s*+)?\\{\\s*+(?:\"[^\"]*+\"\\s*+:|})|\\s*+\\[\\s*+]\\s*+$");

    private TextFiles() {}

    /**
     * Reads every file once, to check it and to learn its columns, which match by name.
     *
     * @param format {@code csv} or {@code json}
     * @param root the folder below which folders give columns, or null if none do
     */
    public static Source.Untyped open(
            ObjectStore store, String format, @Nullable Location root, List<ObjectInfo> files, ReadOptions options) {
        return open(store, format, root, files, options, null);
    }

    /** The same, and a crew does most of that reading. */
    public static Source.Untyped open(
            ObjectStore store,
            String format,
            @Nullable Location root,
            List<ObjectInfo> files,
            ReadOptions options,
            @Nullable Crew crew) {
        if (!format.equals(CSV) && !format.equals(JSON)) {
            throw new IllegalArgumentException(format + " is not a text format");
        }
        return new TextSource(
                store,
                format,
                root,
                files,
                new TextOptions(options.text(), options.textFlag(), options.rejects()),
                Tuning.usual().with(crew, files));
    }

    /** Whether the options name a compression, and so say that files are text whatever their names and bytes. */
    public static boolean namesCompression(ReadOptions options) {
        return options.text().containsKey(Option.COMPRESSION.toString());
    }

    /** {@code csv} or {@code json} by a name's extension, which a compression's may follow. */
    public static @Nullable String formatOf(String fileName) {
        String extension = extension(fileName);
        return extension.isEmpty() ? null : extension.contains(JSON) ? JSON : CSV;
    }

    /** {@code csv} or {@code json} by a file's first bytes, or null if they are not text. */
    public static @Nullable String sniff(byte[] head) {
        String text = Encodings.preview(Compression.preview(head));
        return text == null ? null : looksLikeJson(text) ? JSON : CSV;
    }

    static boolean looksLikeJson(String head) {
        return JSON_START.matcher(head).lookingAt();
    }

    /** In lower case, and empty if it is not that of a text file. */
    static String extension(String fileName) {
        Matcher matcher = EXTENSION.matcher(fileName.toLowerCase(Locale.ROOT));
        return matcher.find() ? matcher.group(1) : "";
    }
}
