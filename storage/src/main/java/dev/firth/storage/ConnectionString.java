package dev.firth.storage;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an Azure storage connection string. */
final class ConnectionString {
    private ConnectionString() {}

    /** The plain settings that a layer's connection string stands for. */
    static SettingsLayer expand(SettingsLayer layer) {
        Map<String, String> fields = new HashMap<>();
        for (String field : layer.require(Setting.ADLS_CONNECTION_STRING).split(";", -1)) {
            int equals = field.indexOf('=');
            if (equals > 0) {
                fields.put(field.substring(0, equals).strip().toLowerCase(Locale.ROOT), SettingsLayer.valueOf(field));
            }
        }
        String origin = "the connection string in " + layer.origin();
        SettingsLayer expanded = new SettingsLayer(origin);
        copy(fields.get("accountname"), Setting.ADLS_ACCOUNT_NAME, expanded);
        copy(fields.get("accountkey"), Setting.ADLS_ACCOUNT_KEY, expanded);
        copy(fields.get("sharedaccesssignature"), Setting.ADLS_SAS_TOKEN, expanded);
        copy(fields.get("blobendpoint"), Setting.ADLS_ENDPOINT, expanded);
        if (!expanded.has(Setting.ADLS_ACCOUNT_KEY) && !expanded.has(Setting.ADLS_SAS_TOKEN)) {
            throw SettingsErrors.badCredential(
                    Setting.ADLS_CONNECTION_STRING,
                    layer.origin(),
                    "has no AccountKey or SharedAccessSignature",
                    "Give the whole string, in quotes so that the shell leaves its semicolons alone");
        }
        return expanded;
    }

    private static void copy(@Nullable String value, Setting setting, SettingsLayer layer) {
        if (value != null) {
            layer.put(setting, value, layer.origin());
        }
    }
}
