package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.server.http.Call;
import dev.firth.storage.Lease;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Storage credentials in the protocol's shapes. */
final class Vending {
    private Vending() {}

    static boolean isAsked(Call call) {
        return Objects.requireNonNullElse(call.header("X-Iceberg-Access-Delegation"), "")
                .toLowerCase(Locale.ROOT)
                .contains("vended-credentials");
    }

    /** The same only for the same credentials, so that a client which holds old ones is not told "not modified". */
    static String tag(List<Lease> leases) {
        return leases.isEmpty()
                ? ""
                : "-"
                        + Fingerprint.of(leases.stream()
                                .map(lease -> lease.prefixes() + " " + lease.expires())
                                .toList());
    }

    /** The fields of a table's reply. Some clients read only {@code config}, which has the widest lease. */
    static Map<String, @Nullable Object> fields(Target target, TableIdentifier table, List<Lease> leases) {
        if (leases.isEmpty()) {
            return Json.object("config", Map.of());
        }
        Map<String, String> config = revealed(leases.get(0));
        if (leases.size() == 1) {
            config.put(
                    "client.refresh-credentials-endpoint",
                    "v1/" + escaped(target.database().name()) + "/namespaces/"
                            + escaped(String.join("\u001F", table.namespace().levels())) + "/tables/"
                            + escaped(table.name()) + "/credentials");
        }
        return Json.object("config", config, "storage-credentials", credentials(leases));
    }

    /** Java's client renews only where there is one, so a lease goes under the start that its folders share. */
    static List<Map<String, ?>> credentials(List<Lease> leases) {
        List<Map<String, ?>> credentials = new ArrayList<>();
        for (Lease lease : leases) {
            for (String prefix : leases.size() == 1 ? List.of(sharedStart(lease.prefixes())) : lease.prefixes()) {
                credentials.add(Json.object("prefix", prefix, "config", revealed(lease)));
            }
        }
        return credentials;
    }

    static String escaped(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    private static String sharedStart(List<String> prefixes) {
        String start = prefixes.get(0);
        for (String prefix : prefixes) {
            while (!prefix.startsWith(start)) {
                start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
            }
        }
        return start;
    }

    private static Map<String, String> revealed(Lease lease) {
        Map<String, String> config = new TreeMap<>();
        lease.config().forEach((key, value) -> config.put(key, value.reveal()));
        return config;
    }
}
