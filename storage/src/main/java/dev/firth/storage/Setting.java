package dev.firth.storage;

import dev.firth.storage.Location.Scheme;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every storage setting: its key, the other names it answers to, and the values it takes. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable and the parsers are pure.
enum Setting {
    S3_ACCESS_KEY_ID(Type.CREDENTIAL, "s3.access-key-id", "AWS_ACCESS_KEY_ID"),
    S3_SECRET_ACCESS_KEY(Type.CREDENTIAL, "s3.secret-access-key", "AWS_SECRET_ACCESS_KEY"),
    S3_SESSION_TOKEN(Type.CREDENTIAL, "s3.session-token", "AWS_SESSION_TOKEN"),
    S3_CREDENTIALS(Type.choice("chain", "anonymous"), "s3.credentials"),
    S3_ENDPOINT(Type.ENDPOINT, "s3.endpoint", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
    S3_REGION(Type.NAME, "s3.region", "client.region", "AWS_REGION", "AWS_DEFAULT_REGION"),
    S3_PATH_STYLE(Type.choice("true", "false"), "s3.path-style-access"),
    S3_ROLE_ARN(
            Type.matching("arn:[a-z-]+:[!-~]+", "an ARN such as arn:aws:iam::123456789012:role/lake"), "s3.role-arn"),
    S3_EXTERNAL_ID(Type.CREDENTIAL, "s3.external-id"),
    S3_STS_ENDPOINT(Type.ENDPOINT, "s3.sts-endpoint"),
    S3_VEND(Type.choice("true", "false"), "s3.vend"),

    ADLS_ACCOUNT_NAME(Type.NAME, "adls.account-name", "adls.auth.shared-key.account.name", "AZURE_STORAGE_ACCOUNT"),
    ADLS_ACCOUNT_KEY(Type.CREDENTIAL, "adls.account-key", "adls.auth.shared-key.account.key", "AZURE_STORAGE_KEY"),
    ADLS_SAS_TOKEN(Type.CREDENTIAL, "adls.sas-token", "AZURE_STORAGE_SAS_TOKEN"),
    ADLS_CONNECTION_STRING(Type.TEXT, "adls.connection-string", "AZURE_STORAGE_CONNECTION_STRING"),
    ADLS_CREDENTIALS(Type.choice("managed-identity", "anonymous"), "adls.credentials"),
    ADLS_CLIENT_ID(Type.NAME, "adls.client-id", "AZURE_CLIENT_ID"),
    ADLS_ENDPOINT(Type.ENDPOINT, "adls.endpoint"),

    GCS_ACCESS_KEY_ID(Type.CREDENTIAL, "gcs.access-key-id"),
    GCS_SECRET_ACCESS_KEY(Type.CREDENTIAL, "gcs.secret-access-key"),
    GCS_SERVICE_ACCOUNT_FILE(Type.TEXT, "gcs.service-account-file", "GOOGLE_APPLICATION_CREDENTIALS"),
    GCS_TOKEN(Type.CREDENTIAL, "gcs.oauth2.token"),
    GCS_CREDENTIALS(Type.choice("chain", "anonymous"), "gcs.credentials"),
    GCS_ENDPOINT(Type.ENDPOINT, "gcs.endpoint", "gcs.service.host"),
    GCS_DIALECT(Type.choice("google", "s3"), "gcs.dialect"),

    MAX_ATTEMPTS(Type.number(1, 100), "io.max-attempts"),
    RETRY_DELAY_MS(Type.number(0, 60_000), "io.retry-delay-ms"),
    TIMEOUT_MS(Type.number(100, 3_600_000), "io.timeout-ms"),
    PART_SIZE_MB(Type.number(5, 1024), "io.part-size-mb");

    private final Type type;
    private final String key;
    private final List<String> otherNames;

    Setting(Type type, String key, String... otherNames) {
        this.type = type;
        this.key = key;
        this.otherNames = List.of(otherNames);
    }

    /** Finds a setting by any of its names, in any case, with {@code _} or {@code -}. */
    static @Nullable Setting named(String name) {
        String wanted = fold(name);
        for (Setting setting : values()) {
            if (setting.key.equals(wanted) || setting.otherNames.stream().anyMatch(n -> fold(n).equals(wanted))) {
                return setting;
            }
        }
        return null;
    }

    static Setting endpointOf(Scheme scheme) {
        return switch (scheme) {
            case S3 -> S3_ENDPOINT;
            case GCS -> GCS_ENDPOINT;
            case AZURE -> ADLS_ENDPOINT;
            case FILE -> throw new IllegalArgumentException("Local files have no endpoint");
        };
    }

    /** The environment variables that stand for this setting, the strongest first. */
    List<String> variables() {
        return otherNames.stream().filter(name -> name.indexOf('.') < 0).toList();
    }

    /** Whether it decides where requests go. */
    boolean isEndpoint() {
        return type.equals(Type.ENDPOINT) || this == ADLS_CONNECTION_STRING;
    }

    boolean appliesTo(Scheme scheme) {
        return key.startsWith("io.")
                || switch (scheme) {
                    case S3 -> key.startsWith("s3.");
                    case GCS -> key.startsWith("gcs.");
                    case AZURE -> key.startsWith("adls.");
                    case FILE -> false;
                };
    }

    /** Returns the value in its one spelling, or refuses it without repeating it. */
    String check(String value, String origin) {
        if (value.isEmpty()) {
            throw SettingsErrors.badValue(this, origin, "is empty", "Give it a value, or leave it out");
        }
        String checked = type.parser().apply(value);
        if (checked == null) {
            throw SettingsErrors.badValue(this, origin, "is not valid", "Give " + type.expected());
        }
        return checked;
    }

    @Override
    public String toString() {
        return key;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The parser returns null for a value that it does not take. */
    private record Type(String expected, Parser parser) {
        static final Type TEXT = new Type("text", value -> value);
        static final Type CREDENTIAL = matching("[!-~]+", "printable ASCII with no spaces");
        static final Type NAME = matching("[A-Za-z0-9_-]+", "a name of letters, digits and hyphens");
        static final Type ENDPOINT =
                new Type("an http:// or https:// URL with no user, password or query", Type::endpoint);

        static Type matching(String pattern, String expected) {
            return new Type(expected, value -> value.matches(pattern) ? value : null);
        }

        static Type choice(String... choices) {
            return new Type(
                    String.join(" or ", choices), value -> List.of(choices).contains(fold(value)) ? fold(value) : null);
        }

        static Type number(int least, int most) {
            return new Type("a whole number from " + least + " to " + most, value -> {
                int number = value.matches("[0-9]{1,9}") ? Integer.parseInt(value) : -1;
                return number >= least && number <= most ? value : null;
            });
        }

        private static @Nullable String endpoint(String value) {
            try {
                URI uri = new URI(value);
                boolean plain = ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                        && uri.getHost() != null
                        && uri.getPort() <= 0xFFFF
                        && uri.getRawUserInfo() == null
                        && uri.getRawQuery() == null
                        && uri.getRawFragment() == null;
                return plain ? value.replaceFirst("/+$", "") : null;
            } catch (URISyntaxException e) {
                return null;
            }
        }
    }

    private interface Parser {
        @Nullable
        String apply(String value);
    }
}
