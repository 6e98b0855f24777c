package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.sql.Options;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the options of an integration with another catalog into the settings of its client. */
record RemoteOptions(Vault vault) {
    private static final String CONFIG = "REST_CONFIG";
    static final String LOGIN = "REST_AUTHENTICATION";

    /** Each map gives, by an option, the setting that it stands for. */
    private static final Map<String, String> AT_TOP = new TreeMap<>(Map.of(
            "CATALOG_URI", "uri",
            "GLUE_AWS_ROLE_ARN", "role-arn",
            "GLUE_CATALOG_ID", "catalog-id",
            "GLUE_REGION", "region",
            "GLUE_ENDPOINT", "endpoint"));

    private static final Map<String, String> SECRETS = new TreeMap<>(Map.of(
            "BEARER_TOKEN", "token",
            "OAUTH_CLIENT_SECRET", "client-secret",
            "AWS_KEY_ID", "access-key-id",
            "AWS_SECRET_KEY", "secret-access-key",
            "AWS_TOKEN", "session-token"));

    private static final Map<String, String> IN_LOGIN = new TreeMap<>(Map.of(
            "OAUTH_CLIENT_ID", "client-id",
            "OAUTH_TOKEN_URI", "token-uri",
            "SIGV4_IAM_ROLE", "role-arn",
            "SIGV4_SIGNING_REGION", "region",
            "SIGV4_EXTERNAL_ID", "external-id",
            "AWS_CREDENTIALS", "credentials"));

    private static final Pattern AWS_HOST =
            Pattern.compile("https://[^/]*\\.([a-z]{2}(-[a-z]+)+-\\d)\\.amazonaws\\.com\\b.*");

    static List<String> keys() {
        return Stream.concat(Stream.of(CONFIG, LOGIN, "SETTINGS"), AT_TOP.keySet().stream())
                .toList();
    }

    /** {@code type} is the client's: {@code rest}, {@code glue} or {@code hive}. */
    Map<String, String> read(String type, Options options) {
        Map<String, String> body = new TreeMap<>(Map.of(StoredSettings.PLAIN + "type", type));
        copy(options, AT_TOP, body);
        if (options.has(CONFIG)) {
            readConfig(type, options.group(CONFIG), body);
        }
        if (options.has(LOGIN)) {
            readLogin(options.group(LOGIN), body);
        }
        if (options.has("SETTINGS")) {
            StoredSettings.putAll(body, "", options.group("SETTINGS").all(), vault);
        }
        Map<String, String> given = StoredSettings.shown(body);
        boolean signs = given.containsKey("access-key-id") || given.containsKey("credentials");
        Matcher host = AWS_HOST.matcher(given.getOrDefault("uri", ""));
        if (!signs && (type.equals("glue") || given.containsKey("role-arn") || given.containsKey("service"))) {
            throw options.error(
                    "CATALOG_SOURCE",
                    "needs an AWS identity of Firth's own, also to assume a role",
                    "Add " + LOGIN + " = (TYPE = SIGV4 ...) with AWS_KEY_ID and AWS_SECRET_KEY, or with"
                            + " AWS_CREDENTIALS = 'chain' for the machine's");
        } else if (signs && !given.containsKey("region") && host.matches()) {
            body.put(StoredSettings.PLAIN + "region", host.group(1));
        }
        return body;
    }

    /** Only secrets change, so none can be sent to another place than it was given for. */
    Map<String, String> rotate(Map<String, String> body, Options login) {
        Map<String, String> changed = new TreeMap<>(body);
        login.only(Stream.concat(SECRETS.keySet().stream(), Stream.of("TYPE")).toList());
        if (login.has("AWS_KEY_ID")) {
            changed.remove(StoredSettings.SECRET + "session-token");
        }
        copy(login, SECRETS, changed);
        return changed;
    }

    private void readConfig(String type, Options config, Map<String, String> body) {
        String catalogName = type.equals("glue") ? "catalog-id" : "warehouse";
        Map<String, String> names = new TreeMap<>(Map.of(
                "CATALOG_URI",
                type.equals("glue") ? "endpoint" : "uri",
                "PREFIX",
                "prefix",
                "CATALOG_NAME",
                catalogName,
                "WAREHOUSE",
                catalogName));
        config.only(Stream.concat(names.keySet().stream(), Stream.of("CATALOG_API_TYPE", "ACCESS_DELEGATION_MODE"))
                .toList());
        copy(config, names, body);
        String api = !config.has("CATALOG_API_TYPE")
                ? "PUBLIC"
                : config.choice(
                        "CATALOG_API_TYPE",
                        "PUBLIC",
                        "PRIVATE",
                        "AWS_API_GATEWAY",
                        "AWS_PRIVATE_API_GATEWAY",
                        "AWS_GLUE",
                        "AWS_PRIVATE_GLUE",
                        "AWS_S3TABLES",
                        "AWS_PRIVATE_S3TABLES");
        if (type.equals("rest") && api.startsWith("AWS")) {
            body.put(
                    StoredSettings.PLAIN + "service",
                    api.endsWith("GLUE") ? "glue" : api.endsWith("S3TABLES") ? "s3tables" : "execute-api");
        }
        if (config.has("ACCESS_DELEGATION_MODE")
                && config.choice("ACCESS_DELEGATION_MODE", "EXTERNAL_VOLUME_CREDENTIALS", "VENDED_CREDENTIALS")
                        .startsWith("VENDED")) {
            body.put(Link.VENDS, "true");
        }
    }

    private void readLogin(Options login, Map<String, String> body) {
        String scopes = "OAUTH_ALLOWED_SCOPES";
        login.only(Stream.of(SECRETS.keySet(), IN_LOGIN.keySet(), Set.of("TYPE", scopes))
                .flatMap(Set::stream)
                .sorted()
                .toList());
        switch (login.choice("TYPE", "OAUTH", "BEARER", "SIGV4", "NONE")) {
            case "OAUTH" -> login.value("OAUTH_CLIENT_SECRET");
            case "BEARER" -> login.value("BEARER_TOKEN");
            case "SIGV4" ->
                login.value(login.has("AWS_CREDENTIALS") || login.has("SIGV4_IAM_ROLE") ? "TYPE" : "AWS_KEY_ID");
            default -> login.only("TYPE");
        }
        copy(login, SECRETS, body);
        copy(login, IN_LOGIN, body);
        if (login.has(scopes)) {
            body.put(StoredSettings.PLAIN + "scope", String.join(" ", login.texts(scopes)));
        }
    }

    private void copy(Options options, Map<String, String> settings, Map<String, String> body) {
        settings.forEach((option, key) -> {
            if (options.has(option)) {
                StoredSettings.put(body, key, options.value(option), vault);
            }
        });
    }
}
