package dev.firth.copy.factory;

import dev.firth.copy.CopyReport;
import dev.firth.copy.Mapping;
import dev.firth.copy.Mode;
import dev.firth.copy.pipeline.CopyWork;
import dev.firth.copy.pipeline.Done;
import dev.firth.copy.pipeline.Problems;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import dev.firth.copy.pipeline.Work;
import dev.firth.formats.Json;
import dev.firth.rows.FileChoice;
import dev.firth.rows.address.Tables;
import dev.firth.storage.Location;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates a Copy activity. */
final class CopyActivity {
    private static final Map<String, String> SUFFIXES =
            Map.of("gzip", ".gz", "bzip2", ".bz2", "deflate", ".deflate", "zstd", ".zst");

    private final Props props;
    private final Draft draft;
    private final Export export;
    private final Scope scope;

    private CopyActivity(Props props, Draft draft, Export export, Scope scope) {
        this.props = props;
        this.draft = draft;
        this.export = export;
        this.scope = scope;
    }

    static Work of(Props activity, Props props, Export export, Scope scope) {
        Draft draft =
                new Draft(dataset(activity, "inputs", export, scope), dataset(activity, "outputs", export, scope));
        props.ignore("parallelCopies", "dataIntegrationUnits", "cloudDataMovementUnits", "skipErrorFile");
        return new CopyWork(new CopyActivity(props, draft, export, scope).jobs(), CopyActivity::output);
    }

    private static Dataset dataset(Props activity, String key, Export export, Scope scope) {
        List<Props> references = activity.children(key);
        if (references.size() > 1) {
            activity.problem(key, "more than one dataset is not supported");
            references.forEach(Props::abandon);
        }
        return Dataset.of(references.isEmpty() ? activity.child(key + "[0]") : references.get(0), export, scope);
    }

    private static Map<String, @Nullable Object> output(List<CopyReport> reports) {
        Done.Rows rows = CopyWork.rows(reports);
        return Json.object(
                "rowsRead", rows.read(),
                "rowsCopied", rows.written(),
                "rowsSkipped", rows.rejected(),
                "filesWritten",
                        reports.stream()
                                .mapToLong(report -> report.loaded().files())
                                .sum(),
                "copyDuration",
                        reports.stream()
                                .map(CopyReport::took)
                                .reduce(Duration.ZERO, Duration::plus)
                                .toSeconds(),
                "errors", List.of());
    }

    private Function<Tables, List<CopyWork.Job>> jobs() {
        Props source = props.child("source");
        CopySource.Choice choice = CopySource.read(source, draft.from, draft.read, draft.snowflake);
        draft.source = choice.address();
        draft.query = choice.query();
        draft.files = choice.files();
        source.children("additionalColumns").forEach(this::addColumn);
        boolean verifies = props.flag("validateDataConsistency", false);
        draft.changes.add(options -> options.verify(verifies));
        staging();
        rejects();
        Translator.read(props.child("translator"), draft);
        // Only Data Factory's direct copy takes documents whole. Its staged one goes by their keys.
        draft.documents = !draft.mapped
                && draft.added.isEmpty()
                && !props.flag("enableStaging", false)
                && ((draft.from.format().equals("json") && draft.to.service().isSnowflake())
                        || (draft.from.service().isSnowflake()
                                && draft.to.format().equals("json")));
        Props sink = props.child("sink")
                .ignore(
                        "writeBatchSize",
                        "writeBatchTimeout",
                        "maxConcurrentConnections",
                        "disableMetricsCollection",
                        "sinkRetryCount",
                        "sinkRetryWait");
        if (draft.to.isRefused()) {
            sink.abandon();
            return tables -> List.of();
        }
        return draft.to.isTable() ? toTable(sink) : toFiles(sink);
    }

    private void addColumn(Props column) {
        String name = column.required("name");
        String value = column.text("value", "");
        if (value.equals("$$FILEPATH")) {
            draft.added.add(new Mapping(Mapping.Kind.FILE, "", name));
        } else if (value.startsWith("$$COLUMN:")) {
            draft.added.add(Mapping.column(Translator.column(value.substring("$$COLUMN:".length()), draft), name));
        } else if (value.startsWith("$$")) {
            column.problem("value", value + " is not supported; Firth has $$FILEPATH and $$COLUMN");
        } else {
            draft.added.add(new Mapping(Mapping.Kind.CONSTANT, value, name));
        }
    }

    private void staging() {
        boolean snowflake =
                draft.from.service().isSnowflake() || draft.to.service().isSnowflake();
        if (props.ignore("stagingSettings").flag("enableStaging", false) && snowflake && props.has("stagingSettings")) {
            Props settings = props.child("stagingSettings").ignore("enableCompression");
            // Without a path, Data Factory makes a container. Firth makes none, and uses a stage inside Snowflake.
            if (settings.ignore("linkedServiceName").filled("path") != null) {
                draft.snowflake.put("staging", folder(settings));
            }
        }
    }

    private void rejects() {
        props.ignore("redirectIncompatibleRowSettings", "logSettings", "logStorageSettings");
        if (!props.flag("enableSkipIncompatibleRow", false)) {
            return;
        }
        Props log = props.child("logSettings").ignore("copyActivityLogSettings", "logLocationSettings");
        Props place = log.flag("enableCopyActivityLog", true) && log.has("logLocationSettings")
                ? log.child("logLocationSettings")
                : props.child(
                                props.has("logStorageSettings")
                                        ? "logStorageSettings"
                                        : "redirectIncompatibleRowSettings")
                        .ignore("logLevel", "enableReliableLogging");
        String folder = place.has("linkedServiceName")
                ? folder(place).replaceFirst("/$", "") + "/" + scope.runId() + "/"
                        + scope.path().replaceAll("[^\\p{L}\\p{N}-]+", "_")
                : null;
        AtomicInteger copies = new AtomicInteger();
        draft.changes.add(options -> options.rejectAtMost(Long.MAX_VALUE - 1)
                .rejectTo(folder == null ? null : folder + "-" + copies.incrementAndGet() + ".csv"));
    }

    private String folder(Props settings) {
        String path = Dataset.join(settings.text("path", ""));
        return Service.of(settings.child("linkedServiceName"), Dataset.first(path), export, scope)
                .files(path);
    }

    private Function<Tables, List<CopyWork.Job>> toTable(Props sink) {
        sink.choice(
                "type",
                "SnowflakeV2Sink",
                "SnowflakeSink",
                "AzurePostgreSqlSink",
                "PostgreSqlV2Sink",
                "PostgreSqlSink");
        sink.choice("tableOption", "none", "autoCreate");
        CopySource.command(sink.child("importSettings"), draft.to, draft.snowflake);
        String method = sink.choice(
                sink.has("writeMethod") ? "writeMethod" : "writeBehavior",
                "Insert",
                "CopyCommand",
                "BulkInsert",
                "Upsert");
        Props upsert = sink.child("upsertSettings").ignore("useTempDB", "interimSchemaName");
        List<String> keys = upsert.texts("keys");
        boolean upserts = method.equals("Upsert");
        if (upserts && keys.isEmpty() && !scope.isPending()) {
            upsert.problem("keys", "an upsert needs its keys");
        }
        String script = sink.filled("preCopyScript");
        String address = draft.to.tableAddress();
        draft.changes.add(options -> options.script(script).key(upserts ? keys.toArray(String[]::new) : new String[0]));
        return tables -> List.of(draft.job(address, upserts ? Mode.UPSERT : Mode.APPEND));
    }

    private Function<Tables, List<CopyWork.Job>> toFiles(Props sink) {
        Dataset to = draft.to;
        sink.choice("type", "DelimitedTextSink", "ParquetSink", "JsonSink", "IcebergSink");
        Props store = sink.child("storeSettings")
                .ignore("type", "maxConcurrentConnections", "disableMetricsCollection", "blockSizeInMB");
        String behavior = store.choice("copyBehavior", "PreserveHierarchy", "FlattenHierarchy", "MergeFiles");
        Props format = sink.child("formatSettings").ignore("type");
        String extension = extension(format);
        String folder = to.address(to.folder()).replaceFirst("/$", "") + "/";
        if (to.format().equals("iceberg")) {
            return tables -> List.of(draft.job(folder + to.name(), Mode.APPEND));
        }
        boolean ownTable = draft.from.isTable()
                && draft.query == null
                && !draft.from.service().isSnowflake();
        boolean each = !draft.from.isTable() && behavior.equals("PreserveHierarchy");
        draft.merge = ownTable || each || !to.name().isEmpty() || behavior.equals("MergeFiles");
        int mostRows = format.ignore("fileNamePrefix").count("maxRowsPerFile", 0);
        if (mostRows > 0) {
            if (!to.name().isEmpty()) {
                format.problem("maxRowsPerFile", "maxRowsPerFile needs a folder, and the dataset has a fileName");
            }
            draft.merge = true;
            draft.write.put("max-rows", Integer.toString(mostRows));
            draft.write.put("extension", extension);
            String prefix = draft.from.isTable() ? format.filled("fileNamePrefix") : null;
            if (prefix != null) {
                draft.write.putAll(partsNamed(prefix));
            }
            return tables -> each
                    ? eachFile(tables, folder, extension)
                    : List.of(draft.job(folder, prefix == null ? Mode.APPEND : Mode.OVERWRITE));
        } else if (!to.name().isEmpty() || ownTable) {
            String name = to.name().isEmpty()
                    ? draft.from.name().replace("\"", "").replace('/', '_') + extension + suffix()
                    : to.name();
            return tables -> List.of(draft.job(folder + name, Mode.OVERWRITE));
        } else if (each) {
            return tables -> eachFile(tables, folder, extension);
        }
        if (to.isText()) {
            draft.write.put("extension", extension);
        }
        return tables -> List.of(draft.job(folder, Mode.APPEND));
    }

    /** Data Factory's own names start so, and a later wildcard may count on it. */
    private static Map<String, String> partsNamed(String prefix) {
        return Map.of("name", prefix + "_");
    }

    private String extension(Props format) {
        if (draft.to.format().equals("json")) {
            draft.write.put(
                    "layout",
                    format.choice("filePattern", "setOfObjects", "arrayOfObjects")
                                    .equals("setOfObjects")
                            ? "lines"
                            : "array");
        } else if (draft.to.format().equals("csv")) {
            boolean all = format.flag("quoteAllText", true) && !"none".equals(draft.write.get("quote"));
            draft.write.put("quote-all", Boolean.toString(all));
            return "." + format.text("fileExtension", "txt").replaceFirst("^\\.", "");
        }
        return "." + draft.to.format();
    }

    private String suffix() {
        return draft.to.isText() ? SUFFIXES.getOrDefault(draft.write.getOrDefault("compression", ""), "") : "";
    }

    /** Each file replaces the one, or the parts, of its path and name in the sink's folder. */
    private List<CopyWork.Job> eachFile(Tables tables, String folder, String extension) {
        Location root = Objects.requireNonNull(tables.place(draft.source)).location();
        FileChoice all = draft.files;
        String partitionRoot = all.partitionRoot() == null && all.names() != null ? draft.source : all.partitionRoot();
        FileChoice one = new FileChoice(true, null, null, null, null, null, all.partitions(), partitionRoot);
        Map<String, CopyWork.Job> jobs = new TreeMap<>();
        for (Location file : tables.files(draft.source, draft.reading())) {
            String path = file.equals(root) ? file.name() : file.below(root);
            String bare = path.replaceFirst("(?i)(\\.snappy)?(\\.[^./]*)?(\\.(gz|bz2|zst|deflate))?$", "");
            String name = bare + extension + suffix();
            int start = bare.lastIndexOf('/') + 1;
            String source = file.equals(root) ? draft.source : draft.source.replaceFirst("/$", "") + "/" + path;
            CopyWork.Job job = draft.write.containsKey("max-rows")
                    ? draft.job(
                            source,
                            one,
                            path,
                            folder + bare.substring(0, start),
                            Mode.OVERWRITE,
                            partsNamed(bare.substring(start)))
                    : draft.job(source, one, path, folder + name, Mode.OVERWRITE, Map.of());
            if (jobs.put(name, job) != null) {
                throw Problems.refusal(
                        "Two files would be written as " + name, "Set copyBehavior to FlattenHierarchy or MergeFiles");
            }
        }
        return List.copyOf(jobs.values());
    }
}
