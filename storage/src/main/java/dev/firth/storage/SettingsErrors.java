package dev.firth.storage;

import dev.firth.storage.Location.Scheme;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Refusals of settings. None repeats a value, since any value may be a secret in the wrong place. */
final class SettingsErrors {
    /** A secret pasted alone on a line can look like a key. Only text of this shape is safe to repeat. */
    private static final String KEY_SHAPE = "(?i)(s3|adls|gcs|io|client|fs|aws|azure|google)[._-][a-z0-9._-]{1,40}"
            + "|(?-i)[a-z]{1,12}([._-][a-z]{1,12}){0,3}";

    private SettingsErrors() {}

    static FirthException notAPair(String where) {
        return new FirthException(
                ErrorCode.USAGE,
                "The storage setting at " + where + " is not KEY=VALUE",
                "Write it like s3.region=eu-west-1");
    }

    static FirthException unknownKey(String name, String where) {
        String folded = name.toLowerCase(Locale.ROOT);
        String family = folded.startsWith("azure") ? "adls." : folded.substring(0, folded.indexOf('.') + 1);
        List<String> all =
                Arrays.stream(Setting.values()).map(Setting::toString).toList();
        List<String> near = all.stream().filter(key -> key.startsWith(family)).toList();
        return new FirthException(
                ErrorCode.USAGE,
                "Unknown storage setting " + (name.matches(KEY_SHAPE) ? name + " " : "") + "at " + where,
                "Use one of " + String.join(", ", near.isEmpty() ? all : near));
    }

    static FirthException repeatedKey(Setting setting, String where) {
        return new FirthException(
                ErrorCode.USAGE,
                setting + " is set again at " + where,
                "Keep one. For two buckets, give each a section such as [s3://BUCKET] in --storage-file");
    }

    static FirthException badValue(Setting setting, String where, String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, setting + " " + problem + " (" + where + ")", hint);
    }

    static FirthException badSection(String where, String problem) {
        return new FirthException(
                ErrorCode.USAGE,
                "The section at " + where + " " + problem,
                "Give each bucket one section: [s3://BUCKET], [gs://BUCKET]"
                        + " or [abfss://CONTAINER@ACCOUNT.dfs.core.windows.net]");
    }

    static FirthException unreadableFile(Path file, String reason) {
        return new FirthException(
                ErrorCode.USAGE,
                "Cannot read the storage settings in " + file + ": " + reason,
                "Give --storage-file a text file of KEY=VALUE lines");
    }

    static FirthException badCredential(Setting setting, String origin, String problem, String hint) {
        return new FirthException(ErrorCode.INVALID_CREDENTIALS, setting + " in " + origin + " " + problem, hint);
    }

    static FirthException halfAPair(Setting missing, String origin) {
        List<String> variables = missing.variables();
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "The key pair in " + origin + " lacks " + missing
                        + (variables.isEmpty() ? "" : " (" + variables.get(0) + ")"),
                "Give the key's id and its secret in the same place");
    }

    static FirthException twoCredentials(List<Setting> ways, String origin) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "Both " + ways.get(0) + " and " + ways.get(1) + " are set in " + origin,
                "Keep one, so that it is clear whose identity is used");
    }

    static FirthException endpointWithoutCredentials(String origin, Scheme scheme) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "There is an endpoint but no credentials in " + origin + ", and others are not sent to it",
                "In that section: " + ways(scheme));
    }

    static FirthException borrowedEndpoint(Setting setting, String origin) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "There is " + setting + " in " + origin + ", and Firth's own credentials are not sent to it",
                "Give credentials beside it, or leave it out");
    }

    static FirthException borrowedCredentials(String origin) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "There are credentials in " + origin + ", which is meant to use Firth's own",
                "Leave them out");
    }

    static FirthException noOwnCredentials(String origin, Scheme scheme) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "There are no credentials in " + origin + ", and none are taken from the environment unless it says so",
                "In it: " + ways(scheme));
    }

    static FirthException noCredentials(Location root) {
        String variables = switch (root.scheme()) {
            case S3 -> "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
            case GCS -> "GOOGLE_APPLICATION_CREDENTIALS";
            case AZURE, FILE -> "AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN or AZURE_STORAGE_CONNECTION_STRING";
        };
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "No credentials are set for " + root,
                "With --storage or --storage-file: " + ways(root.scheme()) + ". Or export " + variables);
    }

    static FirthException otherAccount(Location root, String account) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "The settings are for the Azure account " + account + ", but " + root + " is in another",
                "Give this container its own section in --storage-file");
    }

    static FirthException unknownAzureHost(Location root) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                root + " is not on a known Azure storage domain, so no credentials are sent to it",
                "Write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH, or set adls.endpoint");
    }

    private static String ways(Scheme scheme) {
        return switch (scheme) {
            case S3 ->
                "set s3.access-key-id and s3.secret-access-key, or s3.credentials=chain for a profile or the"
                        + " machine's role, or s3.credentials=anonymous";
            case GCS ->
                "set gcs.service-account-file, or gcs.access-key-id and gcs.secret-access-key, or gcs.oauth2.token,"
                        + " or gcs.credentials=chain for the default identity, or gcs.credentials=anonymous";
            case AZURE, FILE ->
                "set adls.account-key, adls.sas-token or adls.connection-string, or"
                        + " adls.credentials=managed-identity, or adls.credentials=anonymous";
        };
    }
}
