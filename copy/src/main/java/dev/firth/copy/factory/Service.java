package dev.firth.copy.factory;

import dev.firth.copy.factory.Export.Definition;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A linked service with the values of its parameters, as a connection.
 *
 * @param name the connection's, which differs with the parameters so that each has its own cursors
 * @param type the connection's; empty after a problem
 * @param settings null where one of Firth's own connections replaces the linked service
 */
record Service(String name, String type, @Nullable Map<String, @Nullable String> settings, Node at, Scope scope) {
    private static final String STORAGE = "storage";

    /** The container may be empty. It is asked for since a connection may stand for just that one. */
    static Service of(Props reference, String container, Export export, Scope scope) {
        String name = reference.raw("referenceName").text();
        for (String own : List.of(name + "@" + container, name)) {
            Connection replacement = scope.connection(own);
            if (replacement != null) {
                reference.abandon();
                return new Service(own, replacement.type(), null, reference.node(), scope);
            }
        }
        Definition definition = export.find(Export.Kind.LINKED_SERVICE, reference);
        if (definition == null) {
            reference.abandon();
            return new Service(name, "", Map.of(), reference.node(), scope);
        }
        Map<String, @Nullable Object> values =
                Declarations.bind(definition.body(), reference.child("parameters"), scope);
        Scope inner = scope.with("linkedService", values);
        Props body = inner.open(definition.body())
                .ignore("name", "parameters", "annotations", "description", "connectVia", "version");
        Credentials given = new Credentials(name, body.child("typeProperties").ignore("encryptedCredential"), inner);
        String written = body.required("type");
        String type = STORAGE;
        Map<String, @Nullable String> settings = Map.of();
        switch (written.toLowerCase(Locale.ROOT)) {
            case "snowflakev2", "snowflake" -> {
                type = "snowflake";
                settings = Logins.snowflake(given, written.equalsIgnoreCase(type));
            }
            case "postgresql", "postgresqlv2", "azurepostgresql" -> {
                type = "postgresql";
                settings = Logins.postgres(given);
            }
            case "azureblobstorage", "azurestorage", "azureblobfs" -> settings = Stores.azure(given);
            case "amazons3", "amazons3compatible" -> settings = Stores.s3(given);
            case "fileserver" -> settings = Stores.local(given, export.root);
            default -> {
                type = "";
                new Credentials(name, body, inner).refuse("type", "the linked service type " + written);
                given.props().abandon();
            }
        }
        String suffix = values.isEmpty() ? "" : "~" + identity(settings);
        return new Service(name.replace('/', '_') + suffix, type, settings, reference.node(), scope);
    }

    boolean isSnowflake() {
        return type.equals("snowflake");
    }

    /** The address of the database. */
    String database() {
        if (type.equals(STORAGE)) {
            scope.problem(at, name + " holds files, and a database is needed here");
        }
        return connect(name, Objects.requireNonNullElse(settings, Map.of()));
    }

    /** The address of a path, which starts with its container where the store has those. */
    String files(String path) {
        String[] names = path.split("/", 2);
        String rest = names.length > 1 ? names[1] : "";
        if (!type.equals(STORAGE) && !type.isEmpty()) {
            scope.problem(at, name + " is a database, and files are needed here");
            return "conn:" + name;
        } else if (settings == null) {
            return "conn:" + name + "/" + (isContainer(names[0]) ? rest : path);
        }
        String root = Objects.requireNonNullElse(settings.get("root"), "");
        if (!root.contains("://%s")) {
            return connect(name, settings) + "/" + path;
        } else if (!names[0].matches("[\\w$][\\w.-]*") && !scope.isPending()) {
            scope.problem(at, "the path '" + path + "' does not start with a container or a bucket");
        }
        Map<String, @Nullable String> own = new HashMap<>(settings);
        own.put("root", root.replace("://%s", "://" + names[0]));
        return connect(name + "@" + names[0], own) + "/" + rest;
    }

    /** Whether the replacing connection's root is this container. Otherwise containers are folders below its root. */
    private boolean isContainer(String container) {
        Location root = Connections.resolve(Objects.requireNonNull(scope.connection(name)), "");
        if (name.endsWith("@" + container)) {
            return true;
        } else if (root.isLocal() || !root.key().isEmpty()) {
            return false;
        } else if (!root.authority().split("@", 2)[0].equals(container) && !scope.isPending()) {
            scope.problem(
                    at,
                    "the connection " + name + " is for another container than " + container + "; add one named " + name
                            + "@" + container);
        }
        return true;
    }

    private String connect(String connection, Map<String, @Nullable String> values) {
        if (settings != null) {
            Map<String, Secret> secrets = new HashMap<>();
            values.forEach((key, value) -> {
                if (value != null && !value.isEmpty()) {
                    secrets.put(key, new Secret(value));
                }
            });
            scope.define(new Connection(connection, type, secrets));
        }
        return "conn:" + connection;
    }

    /** From all but the secrets, which may change while the place stays the same. */
    private static String identity(Map<String, @Nullable String> settings) {
        Map<String, @Nullable String> place = new TreeMap<>(settings);
        place.keySet().removeIf(key -> key.matches(".*(pass|key|token|proxy).*"));
        return Fingerprint.of(Json.write(place)).substring(0, 8);
    }
}
