package dev.firth.links;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a reply that holds a table. The metadata is cut out unparsed, since a caller often knows it already. */
final class TableReply {
    private static final String SAS = "adls.sas-token.";

    private TableReply() {}

    /** Returns null if the reply is no such thing. */
    static RemoteTable.@Nullable Iceberg parse(Reply reply, boolean vended) {
        Map<String, @Nullable Object> fields = new HashMap<>();
        byte[] metadata = null;
        String location = "";
        try (JsonParser parser = Json.FACTORY.createParser(reply.body())) {
            parser.nextToken();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_OBJECT && key.equals("metadata")) {
                    int start = (int) parser.currentTokenLocation().getByteOffset();
                    location = locationIn(parser);
                    int end = (int) parser.currentTokenLocation().getByteOffset() + 1;
                    metadata = start < 0 ? null : Arrays.copyOfRange(reply.body(), start, end);
                } else {
                    fields.put(key, Json.read(parser));
                }
            }
        } catch (IOException e) {
            return null;
        }
        if (metadata == null) {
            return null;
        }
        String tag = reply.header("ETag");
        return new RemoteTable.Iceberg(
                fields.get("metadata-location") instanceof String file ? file : null,
                metadata,
                tag != null && tag.matches("[ -~]+") ? tag : null,
                vended ? credentials(fields, location) : List.of());
    }

    private static String locationIn(JsonParser parser) throws IOException {
        String location = "";
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.VALUE_STRING && key.equals("location")) {
                location = parser.getText();
            }
            parser.skipChildren();
        }
        return location;
    }

    private static List<RemoteTable.Vended> credentials(Map<String, @Nullable Object> fields, String location) {
        Map<?, ?> config = fields.get("config") instanceof Map<?, ?> sent ? sent : Map.of();
        List<RemoteTable.Vended> found = new ArrayList<>();
        for (Object item : fields.get("storage-credentials") instanceof List<?> items ? items : List.of()) {
            if (item instanceof Map<?, ?> credential
                    && credential.get("prefix") instanceof String prefix
                    && credential.get("config") instanceof Map<?, ?> own) {
                // A prefix may be a bare scheme, which stands for the table's own place.
                boolean broad = prefix.matches("\\w*(:/*)?");
                if (!broad || location.startsWith(prefix)) {
                    translate(broad ? location : prefix, own, config, found);
                }
            }
        }
        if (found.isEmpty()) {
            translate(location, config, config, found);
        }
        return found;
    }

    /** Only these keys pass, so a catalog can name no file and no identity of this machine. */
    private static void translate(String prefix, Map<?, ?> own, Map<?, ?> shared, List<RemoteTable.Vended> found) {
        Location place;
        try {
            place = Location.parse(prefix);
        } catch (FirthException notAStore) {
            return;
        }
        Map<String, Secret> settings = new TreeMap<>();
        Object expiry = null;
        switch (place.scheme()) {
            case S3 -> {
                if (own.get("s3.access-key-id") instanceof String
                        && own.get("s3.secret-access-key") instanceof String) {
                    for (Map<?, ?> source : List.of(shared, own)) {
                        copy(source, "client.region", settings, "s3.region");
                        Stream.of("s3.region", "s3.endpoint", "s3.path-style-access")
                                .forEach(key -> copy(source, key, settings, key));
                    }
                    Stream.of("s3.access-key-id", "s3.secret-access-key", "s3.session-token")
                            .forEach(key -> copy(own, key, settings, key));
                    expiry = own.get("s3.session-token-expires-at-ms");
                }
            }
            case GCS -> {
                if (copy(own, "gcs.oauth2.token", settings, "gcs.oauth2.token")) {
                    List.of(shared, own).forEach(source -> copy(source, "gcs.service.host", settings, "gcs.endpoint"));
                    expiry = own.get("gcs.oauth2.token-expires-at");
                }
            }
            case AZURE -> {
                String host = place.authority().substring(place.authority().indexOf('@') + 1);
                for (String account : List.of(host.replaceFirst("\\..*", ""), host)) {
                    if (copy(own, SAS + account, settings, "adls.sas-token")) {
                        expiry = own.get("adls.sas-token-expires-at-ms." + account);
                    }
                }
            }
            case FILE -> {}
        }
        if (!settings.isEmpty()) {
            String millis = String.valueOf(expiry);
            found.add(new RemoteTable.Vended(
                    place,
                    settings,
                    millis.matches("[0-9]{1,15}") ? Instant.ofEpochMilli(Long.parseLong(millis)) : null));
        }
    }

    private static boolean copy(Map<?, ?> source, String key, Map<String, Secret> settings, String setting) {
        if (source.get(key) instanceof String value && !value.isEmpty()) {
            settings.put(setting, new Secret(value));
            return true;
        }
        return false;
    }
}
