package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Props;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;

/** A dataset's format as Firth's options, with Data Factory's defaults spelt out so that nothing is detected. */
final class FileFormats {
    private FileFormats() {}

    static Map<String, String> reading(Dataset dataset) {
        Map<String, String> options = common(dataset);
        if (dataset.format().equals("csv")) {
            String nulls = dataset.props().text("nullValue", "");
            options.put("empty", nulls.isEmpty() ? "null" : "text");
            options.put("text", "*");
            options.put("skip-lines", "0");
            options.put("units-row", "keep");
            options.put("totals-row", "keep");
            options.put("empty-rows", "keep");
            options.remove("row-delimiter", "\r\n");
            if (nulls.contains("|")) {
                dataset.props().problem("nullValue", "a nullValue with | in it is not supported for reading");
            }
        }
        // A dataset that names no codec is often used on compressed files all the same.
        options.remove("compression", "none");
        return dataset.isText() ? options : new HashMap<>();
    }

    static Map<String, String> writing(Dataset dataset) {
        Map<String, String> options = common(dataset);
        if (dataset.format().equals("csv")) {
            options.putIfAbsent("row-delimiter", "\r\n");
        }
        if (dataset.props().text("encodingName", "").matches("(?i)UTF-(16|32)(BE|LE)?")) {
            options.put("bom", "true");
        }
        return options;
    }

    private static Map<String, String> common(Dataset dataset) {
        Props props = dataset.props().ignore("compressionLevel");
        Map<String, String> options = new HashMap<>();
        if (dataset.format().equals("parquet")) {
            options.put(
                    "compression",
                    props.choice("compressionCodec", "snappy", "none", "gzip", "zstd", "lzo", "lz4", "brotli"));
        } else if (dataset.isText()) {
            boolean nested = props.has("compression");
            Props codec = nested ? props.child("compression").ignore("level") : props;
            options.put(
                    "compression",
                    codec.choice(nested ? "type" : "compressionCodec", "none", "gzip", "bzip2", "deflate", "zstd"));
            encoding(props, options);
        }
        if (dataset.format().equals("csv")) {
            String quote = props.text("quoteChar", "\"");
            String escape = props.text("escapeChar", "\\");
            String delimiter = props.text("columnDelimiter", ",");
            options.put("delimiter", delimiter.isEmpty() ? "none" : delimiter.equals("\\t") ? "\t" : delimiter);
            options.put("quote", quote.isEmpty() || quote.equals("\0") ? "none" : quote);
            options.put("escape", escape.isEmpty() || escape.equals("\0") ? "none" : escape);
            options.put(
                    "header",
                    Boolean.toString(props.flag("firstRowAsHeader", props.flag("columnNamesAsHeader", false))));
            options.put(
                    "row-delimiter",
                    props.text("rowDelimiter", "").replace("\\r", "\r").replace("\\n", "\n"));
            options.put("null", props.text("nullValue", ""));
        }
        options.values().removeIf(String::isEmpty);
        return options;
    }

    /** To .NET, UTF-16 and UTF-32 are little-endian. */
    private static void encoding(Props props, Map<String, String> options) {
        String name = props.text("encodingName", "")
                .replaceFirst("(?i) without BOM$", "")
                .replaceFirst("(?i)^UTF-(16|32)$", "$0LE");
        if (!name.isEmpty() && !(name.matches("\\w[\\w.:+-]*") && Charset.isSupported(name))) {
            props.problem("encodingName", "the encoding " + name + " is not supported");
        }
        options.put("encoding", name);
    }
}
