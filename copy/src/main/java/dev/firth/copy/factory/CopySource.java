package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Parameter;
import dev.firth.copy.pipeline.Props;
import dev.firth.rows.FileChoice;
import dev.firth.rows.Values;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code source} of a Copy or a Lookup activity. */
final class CopySource {
    private CopySource() {}

    /** The address, with what to read there. Options for text and for Snowflake go into the two maps. */
    static Choice read(Props source, Dataset from, Map<String, String> text, Map<String, String> snowflake) {
        source.ignore(
                "queryTimeout",
                "maxConcurrentConnections",
                "disableMetricsCollection",
                "sourceRetryCount",
                "sourceRetryWait");
        if (from.isRefused()) {
            source.abandon();
            return new Choice("", null, FileChoice.ALL);
        } else if (!from.isTable()) {
            source.choice("type", "DelimitedTextSource", "ParquetSource", "JsonSource");
            Props format = source.child("formatSettings").ignore("type");
            if (from.format().equals("csv")) {
                text.put("skip-lines", Integer.toString(format.count("skipLineCount", 0)));
            }
            return files(source.child("storeSettings"), from);
        }
        source.choice(
                "type",
                "SnowflakeV2Source",
                "SnowflakeSource",
                "PostgreSqlSource",
                "PostgreSqlV2Source",
                "AzurePostgreSqlSource",
                "RelationalSource");
        source.ignore("partitionOption");
        Props partitions = source.child("partitionSettings");
        if (partitions.has("partitionNames") && !List.of().equals(partitions.value("partitionNames"))) {
            partitions.problem("partitionNames", "partitionNames is not supported; choose the rows with a query");
        }
        partitions.abandon();
        command(source.child("exportSettings"), from, snowflake);
        String query = source.filled("query");
        if (query != null && query.contains("?Adf")) {
            source.problem("query", "a query with the placeholders of partitionOption is not supported");
        }
        return new Choice(query == null ? from.tableAddress() : from.service().database(), query, FileChoice.ALL);
    }

    /** An address, with a query or a choice of files. */
    record Choice(String address, @Nullable String query, FileChoice files) {}

    /** The settings of {@code COPY INTO}. They mean nothing once another kind of database stands in for Snowflake. */
    static void command(Props settings, Dataset table, Map<String, String> snowflake) {
        Map<String, String> found = table.service().isSnowflake() ? snowflake : new HashMap<>();
        String integration = settings.ignore("type").filled("storageIntegration");
        if (integration != null) {
            found.put("storage-integration", integration);
        }
        for (String group :
                List.of("additionalCopyOptions", "copyOptions", "additionalFormatOptions", "fileFormatOptions")) {
            Props options = settings.child(group);
            options.keys()
                    .forEach(name ->
                            found.put((group.contains("Format") ? "format." : "copy.") + name, options.text(name, "")));
        }
    }

    private static Choice files(Props store, Dataset from) {
        store.ignore("type", "maxConcurrentConnections", "disableMetricsCollection")
                .refuseIfOn("deleteFilesAfterCompletion");
        String folders = store.filled("wildcardFolderPath");
        String names = store.has("fileFilter") ? store.filled("fileFilter") : store.filled("wildcardFileName");
        String prefix = store.filled("prefix");
        String list = store.filled("fileListPath");
        if (list != null && (folders != null || prefix != null || !from.name().isEmpty())) {
            store.problem("fileListPath", "fileListPath goes with no fileName, wildcardFolderPath or prefix");
        }
        // A wildcard or a prefix takes the place of the dataset's folder.
        String folder = prefix != null
                ? prefix.substring(0, prefix.lastIndexOf('/') + 1)
                : folders == null ? from.folder() : Dataset.join(folders);
        Matcher wild = Pattern.compile("(^|/)[^/]*[*?]").matcher(folder);
        int fixed = wild.find() ? wild.start() : folder.length();
        boolean one = names == null
                && prefix == null
                && fixed == folder.length()
                && !from.name().isEmpty()
                && !from.name().matches(".*[*?].*");
        boolean partitions = store.flag("enablePartitionDiscovery", false);
        String root = store.filled("partitionRootPath");
        String start = prefix == null ? "" : prefix.substring(fixed);
        FileChoice choice = new FileChoice(
                store.flag("recursive", true) || prefix != null,
                fixed == folder.length() ? null : Dataset.join(folder.substring(fixed)),
                one ? null : names != null ? names : from.name().isEmpty() || prefix != null ? "*" : from.name(),
                start.isEmpty() ? null : start,
                time(store, "modifiedDatetimeStart"),
                time(store, "modifiedDatetimeEnd"),
                partitions,
                partitions && root != null ? from.service().files(Dataset.join(inContainer(root, from))) : null);
        return new Choice(
                from.address(folder.substring(0, fixed), one ? from.name() : ""),
                null,
                list == null ? choice : choice.listing(from.service().files(Dataset.join(list)), null));
    }

    /** People write it with its container and without. */
    private static String inContainer(String path, Dataset from) {
        return Dataset.first(Dataset.join(path)).equals(from.container()) ? path : from.container() + "/" + path;
    }

    private static @Nullable Instant time(Props store, String key) {
        Object time =
                Parameter.Type.TIMESTAMP.convert(store.filled(key), fault -> store.problem(key, key + " " + fault));
        return time == null || Operands.isUnknown(time) ? null : Values.onTimeLine(time);
    }
}
