package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the actions of a log that are not about data files. The last of each kind wins. */
final class Header {
    @Nullable
    Protocol protocol;

    @Nullable
    TableMetadata metadata;

    /** Of a standalone checkpoint. */
    @Nullable
    Fields contentRoot;

    long rowIdHighWaterMark = -1;
    final List<Protocol> protocolsSeen = new ArrayList<>();
    final List<Sidecar> sidecars = new ArrayList<>();

    record Sidecar(String path, long size) {}

    static boolean collects(String action) {
        return switch (action) {
            case "protocol", "metaData", "domainMetadata", "sidecar" -> true;
            default -> false;
        };
    }

    void accept(String action, Fields fields) {
        switch (action) {
            case "protocol" -> {
                protocol = Protocol.parse(fields);
                protocolsSeen.add(protocol);
            }
            case "metaData" -> metadata = TableMetadata.parse(fields);
            case "contentRoot" -> contentRoot = fields;
            case "sidecar" -> sidecars.add(new Sidecar(fields.text("path"), fields.number("sizeInBytes", 0)));
            default -> {
                if (fields.text("domain", "").equals("delta.rowTracking")) {
                    rowIdHighWaterMark =
                            Math.max(rowIdHighWaterMark, highWaterMark(fields.text("configuration", "{}")));
                }
            }
        }
    }

    static long highWaterMark(String configuration) {
        try {
            return new Fields("delta.rowTracking", Json.parseObject(configuration)).number("rowIdHighWaterMark", -1);
        } catch (IOException e) {
            throw new MalformedAction("its delta.rowTracking domain is not valid JSON");
        }
    }
}
