package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The lines of one commit file, in the order in which they are added. */
public final class Commit {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /**
     * Starts with a {@code commitInfo} that has the given fields and a random ID, by which a store can tell whose commit
     * it holds.
     */
    public Commit(String operation, long time, Map<String, @Nullable Object> info) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(info);
        fields.putAll(Json.object(
                "timestamp", time, "operation", operation, "engineInfo", "Firth", "txnId", UUID.randomUUID()));
        add("commitInfo", fields);
    }

    /** Adds an action of any kind. Its fields that are null are left out. */
    public Commit add(String kind, Map<String, @Nullable Object> fields) {
        Map<String, @Nullable Object> present = new LinkedHashMap<>(fields);
        present.values().removeIf(Objects::isNull);
        return addValue(kind, present);
    }

    Commit add(Fields action) {
        Map<?, ?> present = new LinkedHashMap<>(action.values());
        present.values().removeIf(Objects::isNull);
        return addValue(action.owner(), present);
    }

    public Commit add(Protocol protocol) {
        return add("protocol", fieldsOf(protocol));
    }

    public Commit add(TableDefinition definition) {
        return add("metaData", definition.toAction());
    }

    Commit addValue(String kind, Object value) {
        bytes.writeBytes((Json.write(Map.of(kind, value)) + "\n").getBytes(UTF_8));
        return this;
    }

    public int size() {
        return bytes.size();
    }

    static Map<String, @Nullable Object> fieldsOf(Protocol protocol) {
        return Json.object(
                "minReaderVersion",
                protocol.readerVersion(),
                "minWriterVersion",
                protocol.writerVersion(),
                "readerFeatures",
                protocol.readerVersion() < Protocol.LISTING_READER ? null : protocol.readerFeatures(),
                "writerFeatures",
                protocol.writerVersion() < Protocol.LISTING_WRITER ? null : protocol.writerFeatures());
    }

    /** The fields of a {@code domainMetadata} action. */
    public static Map<String, @Nullable Object> domain(String domain, String configuration) {
        return Json.object("domain", domain, "configuration", configuration, "removed", false);
    }

    /** Takes out the lines that were added so far, for a writer that keeps a large commit on disk. */
    public byte[] drain() {
        byte[] lines = bytes.toByteArray();
        bytes.reset();
        return lines;
    }

    /** One conditional put. After {@code Unknown}, nothing that the commit names may be deleted. */
    public PutOutcome put(ObjectStore store, Location table, long version) {
        return create(store, DeltaLog.commitFile(table, version), bytes.toByteArray());
    }

    /** A conditional put of bytes that no other writer has, which reads the object back if the call itself fails. */
    public static PutOutcome create(ObjectStore store, Location file, byte[] content) {
        FirthException doubt;
        try {
            PutOutcome outcome = store.putIfAbsent(file, content);
            if (!(outcome instanceof PutOutcome.Unknown unknown)) {
                return outcome;
            }
            doubt = unknown.cause();
        } catch (FirthException e) {
            if (e.code().isRefusal() || e.code() == ErrorCode.ACCESS_DENIED) {
                throw e;
            }
            doubt = e;
        }
        try {
            return Arrays.equals(store.read(file), content) ? new PutOutcome.Created() : new PutOutcome.Exists();
        } catch (FirthException e) {
            // A file that is not there yet may still be on its way.
            return new PutOutcome.Unknown(doubt);
        }
    }
}
