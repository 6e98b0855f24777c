package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Names;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one of a volume's {@code STORAGE_LOCATIONS} into a root and storage settings. */
record StorageLocations(Vault vault) {
    static final String CREDENTIALS = "CREDENTIALS";

    private static final String URL = "STORAGE_BASE_URL";
    private static final String ENDPOINT = "STORAGE_ENDPOINT";
    private static final Pattern AZURE = Pattern.compile("(?i)azure://([^./]+)\\.(?:blob|dfs)\\.([^/]+)/([^/]+)(/.*)?");

    /** By each option, the storage setting that it stands for. */
    private static final Map<String, String> S3_OPTIONS = new TreeMap<>(Map.of(
            "STORAGE_AWS_ROLE_ARN", "s3.role-arn",
            "STORAGE_AWS_EXTERNAL_ID", "s3.external-id",
            "STORAGE_REGION", "s3.region"));

    private static final Map<String, String> KEYS = new TreeMap<>(Map.of(
            "AWS_KEY_ID", "s3.access-key-id",
            "AWS_SECRET_KEY", "s3.secret-access-key",
            "AWS_TOKEN", "s3.session-token",
            "AZURE_SAS_TOKEN", "adls.sas-token",
            "AZURE_ACCOUNT_KEY", "adls.account-key",
            "GCS_KEY_ID", "gcs.access-key-id",
            "GCS_SECRET_KEY", "gcs.secret-access-key"));

    Map<String, String> read(Options options) {
        List<String> known = new ArrayList<>(List.of(
                "NAME", "STORAGE_PROVIDER", URL, CREDENTIALS, ENDPOINT, "SETTINGS", "ENCRYPTION", "AZURE_TENANT_ID"));
        known.add("USE_PRIVATELINK_ENDPOINT");
        known.addAll(S3_OPTIONS.keySet());
        options.only(known);
        String provider =
                options.choice("STORAGE_PROVIDER", "LOCAL", "S3", "S3COMPAT", "S3GOV", "S3CHINA", "AZURE", "GCS");
        Location root = root(options, provider);
        Map<String, String> location = new TreeMap<>(Map.of(
                Volume.NAME,
                Names.valid(options.text("NAME")),
                Volume.PROVIDER,
                provider,
                Volume.ROOT,
                root.toString()));
        S3_OPTIONS.forEach((option, key) -> {
            if (options.has(option)) {
                StoredSettings.put(location, key, options.value(option), vault);
            }
        });
        if (options.has(ENDPOINT) || provider.equals("S3COMPAT")) {
            String host = options.text(ENDPOINT);
            if (host.contains("@") || host.contains("?")) {
                throw options.error(ENDPOINT, "holds more than a host", "Give keys in CREDENTIALS");
            }
            String family = root.scheme() == Location.Scheme.AZURE ? "adls" : provider.equals("GCS") ? "gcs" : "s3";
            location.put(StoredSettings.PLAIN + family + ".endpoint", host.contains("://") ? host : "https://" + host);
        }
        if (options.has("SETTINGS")) {
            StoredSettings.putAll(location, "", options.group("SETTINGS").all(), vault);
        }
        if (options.has("ENCRYPTION")) {
            requireDefaultEncryption(options.group("ENCRYPTION"));
        }
        return options.has(CREDENTIALS) ? withCredentials(location, options) : location;
    }

    /** In place of those that it had. */
    Map<String, String> withCredentials(Map<String, String> location, Options options) {
        Options credentials = options.group(CREDENTIALS).only(List.copyOf(KEYS.keySet()));
        Map<String, String> changed = new TreeMap<>(location);
        KEYS.forEach((option, key) -> changed.compute(
                StoredSettings.SECRET + key,
                (same, old) -> credentials.has(option) ? vault.keep(credentials.value(option)) : null));
        return changed;
    }

    private static void requireDefaultEncryption(Options encryption) {
        if (encryption
                .choice("TYPE", "NONE", "AWS_SSE_S3", "AWS_SSE_KMS", "GCS_SSE_KMS")
                .endsWith("KMS")) {
            throw encryption
                    .value("TYPE")
                    .at()
                    .error(
                            ErrorCode.UNSUPPORTED_FEATURE,
                            "Firth names no KMS key when it writes",
                            "Make the key the bucket's default, and leave ENCRYPTION out");
        }
    }

    private static Location root(Options options, String provider) {
        String url = options.text(URL);
        Matcher azure = AZURE.matcher(url);
        Location.Scheme scheme = switch (provider) {
            case "LOCAL" -> Location.Scheme.FILE;
            case "AZURE" -> Location.Scheme.AZURE;
            case "GCS" -> Location.Scheme.GCS;
            default -> Location.Scheme.S3;
        };
        if (scheme != Location.Scheme.FILE && url.contains("?")) {
            throw options.error(URL, "has a query", "Give a token in CREDENTIALS");
        }
        Location root = Location.parse(
                azure.matches()
                        ? azure.replaceFirst("abfss://$3@$1.dfs.$2$4")
                        : url.replaceFirst("(?i)^s3(compat|gov|china):", "s3:").replaceFirst("(?i)^gcs:", "gs:"));
        if (root.scheme() != scheme) {
            throw options.error(URL, "does not fit STORAGE_PROVIDER = '" + provider + "'", "Correct one of the two");
        }
        return root;
    }
}
