package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table or some files, as a dataset or a data flow describes them.
 *
 * @param format {@code table}, the format of the files, or empty after a problem
 * @param container empty where the store has none
 * @param name that of the file, or of the table as an address has it; empty if there is none
 * @param props the format's properties
 * @param schema the columns that it declares
 */
record Dataset(String format, Service service, String container, String folder, String name, Props props, Node schema) {
    static final String TABLE = "table";

    static Dataset of(Props reference, Export export, Scope scope) {
        return of(reference, reference.child("parameters"), export, scope);
    }

    static Dataset of(Props reference, Props arguments, Export export, Scope scope) {
        Definition definition = export.find(Export.Kind.DATASET, reference);
        if (definition == null) {
            arguments.abandon();
            return refused(reference, scope);
        }
        Scope inner = scope.with("dataset", Declarations.bind(definition.body(), arguments, scope));
        Props body = inner.open(definition.body())
                .ignore("name", "parameters", "annotations", "description", "folder", "schema", "structure");
        Props props = body.child("typeProperties");
        String type = body.required("type");
        Node schema = body.raw(body.raw("schema").list().isEmpty() ? "structure" : "schema");
        if (type.matches("(?i)(Snowflake|SnowflakeV2|PostgreSql|PostgreSqlV2|AzurePostgreSql|Relational)Table")) {
            Service service = Service.of(body.child("linkedServiceName"), "", export, inner);
            String table = tableName(props, "schema", "table");
            return new Dataset(
                    TABLE, service, "", "", table.isEmpty() ? props.text("tableName", "") : table, props, schema);
        } else if (!type.matches("(?i)Parquet|DelimitedText|Json|Iceberg")) {
            body.problem("type", "the dataset type " + type + " is not supported");
            body.abandon();
            return refused(props, scope);
        }
        Props location = props.child("location");
        location.choice(
                "type",
                "AzureBlobStorageLocation",
                "AzureBlobFSLocation",
                "AmazonS3Location",
                "AmazonS3CompatibleLocation",
                "FileServerLocation");
        String container =
                join(location.text("container", ""), location.text("fileSystem", ""), location.text("bucketName", ""));
        String folder = join(location.text("folderPath", ""));
        return new Dataset(
                type.equalsIgnoreCase("DelimitedText") ? "csv" : type.toLowerCase(Locale.ROOT),
                Service.of(body.child("linkedServiceName"), first(join(container, folder)), export, inner),
                container,
                folder,
                join(location.text("fileName", "")),
                props,
                schema);
    }

    /** Both parts in quotes, since their case counts. */
    static String tableName(Props props, String schema, String table) {
        List<String> parts = Stream.of(props.filled(schema), props.filled(table))
                .filter(Objects::nonNull)
                .map(part -> '"' + part.replace("\"", "\"\"") + '"')
                .toList();
        return props.filled(table) == null ? "" : String.join(".", parts);
    }

    /** With forward slashes, and none at either end. */
    static String join(String... parts) {
        return Stream.of(String.join("/", parts).split("[/\\\\]", -1))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
    }

    static String first(String path) {
        return path.split("/", 2)[0];
    }

    boolean isTable() {
        return format.equals(TABLE);
    }

    boolean isText() {
        return format.equals("csv") || format.equals("json");
    }

    boolean isRefused() {
        return format.isEmpty();
    }

    /** That of its table, which it must name. */
    String tableAddress() {
        if (name.isEmpty() && !service.scope().isPending()) {
            props.problem("table", "table is missing or empty");
        }
        return service.database() + "/" + name;
    }

    /** That of a path in its container. */
    String address(String... path) {
        return format + ":" + service.files(join(container, join(path)));
    }

    static Dataset refused(Props props, Scope scope) {
        props.abandon();
        return new Dataset("", new Service("", "", Map.of(), props.node(), scope), "", "", "", props, props.node());
    }
}
