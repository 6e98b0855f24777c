package dev.firth.formats.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Streams whole actions of chosen kinds from one file of a log. Readers of rows use the leaner {@link JsonActions}. */
final class ActionReader {
    /** For each kind, a field that no such action lacks. */
    private static final Map<String, String> KEYS = Map.of(
            "add",
            "path",
            "remove",
            "path",
            "sidecar",
            "path",
            "contentRoot",
            "path",
            "txn",
            "appId",
            "metaData",
            "id",
            "protocol",
            "minReaderVersion",
            "domainMetadata",
            "domain");

    private ActionReader() {}

    /** The action's kind is its {@link Fields#owner}. False if the consumer had enough. */
    static boolean read(ObjectStore store, LogFile file, List<String> kinds, Predicate<Fields> consumer) {
        return read(store, file, () -> store.open(file.object().location(), 0, ObjectStore.TO_END), kinds, consumer);
    }

    /** For a commit, which the log may have kept. */
    static boolean read(DeltaLog log, LogFile file, List<String> kinds, Predicate<Fields> consumer) {
        return read(log.store(), file, () -> log.open(file), kinds, consumer);
    }

    /** A {@code checkpoint} action may be an array, so it comes as the one field of an object, under its own name. */
    private static boolean read(
            ObjectStore store,
            LogFile file,
            Supplier<InputStream> json,
            List<String> kinds,
            Predicate<Fields> consumer) {
        Location location = file.object().location();
        try {
            return location.name().endsWith(".json")
                    ? readJson(json.get(), kinds, consumer)
                    : readParquet(
                            ParquetFile.open(store, location, file.object().size()), kinds, consumer);
        } catch (MalformedAction e) {
            throw location.name().matches("[\\d.]+(compacted\\.)?json")
                    ? DeltaErrors.commitCorrupt(location, file.version(), e.problem(), e)
                    : DeltaErrors.checkpointCorrupt(location, file.version(), e.problem(), e);
        }
    }

    private static boolean readJson(InputStream content, List<String> kinds, Predicate<Fields> consumer) {
        try (content;
                JsonParser parser = Json.FACTORY.createParser(content)) {
            JsonToken token = parser.nextToken();
            if (token == null) {
                throw new MalformedAction("it is empty");
            }
            for (; token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_OBJECT) {
                    throw new MalformedAction("line " + parser.currentLocation().getLineNr() + " is not an action");
                }
                for (String kind = parser.nextFieldName(); kind != null; kind = parser.nextFieldName()) {
                    token = parser.nextToken();
                    // A commit may say anything of itself.
                    boolean free = kind.equals("commitInfo") && token != JsonToken.START_OBJECT;
                    if (token == JsonToken.VALUE_NULL || free || !kinds.contains(kind)) {
                        parser.skipChildren();
                    } else if (!consumer.test(Fields.of(
                            kind,
                            kind.equals(TreeCheckpoint.ACTION)
                                    ? Json.object(kind, Json.read(parser))
                                    : Json.read(parser)))) {
                        return false;
                    }
                }
            }
            return true;
        } catch (IOException e) {
            throw new MalformedAction("it is not valid JSON, or is cut short");
        }
    }

    private static boolean readParquet(ParquetFile file, List<String> kinds, Predicate<Fields> consumer) {
        boolean[] goOn = {true};
        for (String kind : kinds) {
            FileField struct = file.root().child(kind);
            long[] left = {CheckpointReader.rowsOf(file, kind, Objects.requireNonNull(KEYS.get(kind)))};
            if (struct == null || left[0] == 0 || !goOn[0]) {
                continue;
            }
            FileField wanted = withoutParsedFields(struct);
            file.forEachRecord(file.root().with(List.of(wanted)), record -> {
                if (record[0] != null) {
                    goOn[0] = consumer.test(Fields.of(kind, PlainValues.of(wanted, record[0])));
                    left[0]--;
                }
                return goOn[0] && left[0] > 0;
            });
        }
        return goOn[0];
    }

    private static FileField withoutParsedFields(FileField action) {
        List<FileField> kept = new ArrayList<>();
        for (FileField field : action.children()) {
            if (!field.name().endsWith("_parsed")) {
                kept.add(field);
            } else if (field.name().equals("stats_parsed") && field.child("numRecords") != null) {
                kept.add(field.select(List.of("numRecords")));
            }
        }
        return action.with(kept);
    }
}
