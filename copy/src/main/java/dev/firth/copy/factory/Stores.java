package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Props;
import dev.firth.storage.Location;
import java.net.URL;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a storage connection, from a linked service. In a root, {@code %s} stands for the container. */
final class Stores {
    private static final Pattern URL = Pattern.compile("(?i)(https?://([^/?]+))/?([^/?]*)[^?]*(?:\\?(.*))?");
    private static final String AZURE = "(?i)[^.]+\\.(blob|dfs)\\..*";

    private Stores() {}

    static Map<String, @Nullable String> azure(Credentials given) {
        Props props = given.props().ignore("accountKind", "azureCloudType");
        Map<String, @Nullable String> settings = new HashMap<>();
        String key = given.secret("accountKey");
        String token = given.secret("sasToken");
        String way = props.text("authenticationType", "");
        String where = Stream.of("connectionString", "sasUri", "url", "containerUri", "serviceEndpoint")
                .filter(props::has)
                .findFirst()
                .orElse("connectionString");
        String text = given.required(where);
        if (where.equals("connectionString") && !text.isEmpty()) {
            Map<String, String> pairs = Logins.pairs(text);
            key = key == null ? pairs.get("accountkey") : key;
            token = token == null ? pairs.get("sharedaccesssignature") : token;
            String host =
                    pairs.get("accountname") + ".blob." + pairs.getOrDefault("endpointsuffix", "core.windows.net");
            text = pairs.getOrDefault("blobendpoint", pairs.containsKey("accountname") ? "https://" + host : "none");
        }
        Matcher url = URL.matcher(text.strip());
        if (!url.matches()) {
            if (!text.isEmpty()) {
                given.refuse(where, "a " + where + " that names no account");
            }
            return settings;
        }
        boolean azure = url.group(2).matches(AZURE);
        settings.put("root", "abfss://%s@" + (azure ? url.group(2) : url.group(3) + ".dfs.core.windows.net"));
        settings.put("adls.endpoint", azure ? null : url.group(1) + "/" + url.group(3));
        token = token == null ? url.group(4) : token;
        key = key == null || key.matches("\\*+") ? null : key;
        boolean identity = props.has("credential")
                || props.has("servicePrincipalId")
                || (where.matches("url|serviceEndpoint") && key == null && token == null && !given.isEncrypted());
        if (way.equalsIgnoreCase("Anonymous")) {
            settings.put("adls.credentials", "anonymous");
        } else if (identity) {
            given.refuse(where, "a managed identity or a service principal");
        } else if (token != null || where.equals("sasUri")) {
            settings.put("adls.sas-token", given.orAsk(token, "the SAS token"));
        } else {
            settings.put("adls.account-key", given.orAsk(key, "the account key"));
        }
        return settings;
    }

    static Map<String, @Nullable String> s3(Credentials given) {
        given.props().choice("authenticationType", "AccessKey", "TemporarySecurityCredentials");
        Map<String, @Nullable String> settings = new HashMap<>();
        settings.put("root", "s3://%s");
        settings.put("s3.access-key-id", given.required("accessKeyId"));
        settings.put("s3.secret-access-key", given.orAsk(given.secret("secretAccessKey"), "the secret access key"));
        settings.put("s3.session-token", given.secret("sessionToken"));
        String endpoint = given.text("serviceUrl");
        settings.put(
                "s3.endpoint",
                endpoint == null || endpoint.matches("(?i)https://s3\\.amazonaws\\.com/?") ? null : endpoint);
        settings.put("s3.path-style-access", given.props().flag("forcePathStyle", false) ? "true" : null);
        return settings;
    }

    static Map<String, @Nullable String> local(Credentials given, Path export) {
        given.props().ignore("userId", "password");
        String host = given.required("host");
        if (host.matches("(?s)([A-Za-z]:([\\\\/]|$)|\\\\\\\\).*") || host.indexOf(0) >= 0) {
            given.refuse("host", "a drive or a share of Windows");
            return Map.of();
        }
        return Map.of(
                "root",
                Location.hasScheme(host)
                        ? host
                        : export.resolve(host.replace('\\', '/'))
                                .toAbsolutePath()
                                .normalize()
                                .toString());
    }
}
