package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one comparison remembers for its next run. docs/compare.md has the file's format.
 *
 * @param settings a digest of whatever decides the result besides the rows
 * @param place with a watermark column, a digest of where the connections lead. A stored state may lack it
 * @param hash the version of the hash that the proofs were made with
 * @param passed whether the last run proved the sides equal
 * @param watermark the highest value of the watermark column that is proven, as a filter spells it
 * @param watermarkRows how many rows had that value
 */
record State(
        String settings,
        @Nullable String place,
        String hash,
        boolean passed,
        Memory left,
        Memory right,
        @Nullable String watermark,
        long watermarkRows) {
    private static final long VERSION = 1;
    private static final String FORMAT = "firth-compare-state";

    /**
     * One side.
     *
     * @param parts proofs by the digest of a part's identity
     */
    record Memory(String table, @Nullable String mark, Proof proof, Map<String, Proof> parts) {
        static Memory blank(String table) {
            return new Memory(table, null, Proof.EMPTY, Map.of());
        }
    }

    static State blank(String leftTable, String rightTable, String settings, @Nullable String place) {
        return new State(settings, place, "", false, Memory.blank(leftTable), Memory.blank(rightTable), null, 0);
    }

    /** Null if there is no such file, or it is empty. */
    static @Nullable State load(ObjectStore store, Location file) {
        ObjectInfo info = store.stat(file);
        if (info == null || info.size() == 0) {
            return null;
        } else if (!new String(store.read(file, 0, 256), UTF_8).contains(FORMAT)) {
            throw ParityErrors.stateUnusable(file, "is some other file, which Firth will not overwrite");
        }
        try {
            Map<?, ?> json = Json.parseObject(new String(store.read(file), UTF_8));
            if (Json.field(json, "version", Long.class) > VERSION) {
                throw ParityErrors.stateUnusable(file, "was written by a newer Firth");
            }
            return new State(
                    Json.field(json, "settings", String.class),
                    (String) json.get("place"),
                    Json.field(json, "hash", String.class),
                    Json.field(json, "passed", Boolean.class),
                    memory(Json.field(json, "left", Map.class)),
                    memory(Json.field(json, "right", Map.class)),
                    (String) json.get("watermark"),
                    Json.field(json, "watermark_rows", Long.class));
        } catch (IOException | ClassCastException | IllegalArgumentException e) {
            throw ParityErrors.stateUnusable(file, "is damaged");
        }
    }

    void save(ObjectStore store, Location file) {
        Map<String, @Nullable Object> json = Json.object(
                "format",
                FORMAT,
                "version",
                VERSION,
                "settings",
                settings,
                "place",
                place,
                "hash",
                hash,
                "passed",
                passed,
                "watermark",
                watermark,
                "watermark_rows",
                watermarkRows,
                "left",
                json(left),
                "right",
                json(right));
        store.put(file, (Json.write(json) + "\n").getBytes(UTF_8));
    }

    /** Whether a run that would start from {@code blank} can go on from this. */
    boolean holdsFor(State blank) {
        return settings.equals(blank.settings) && (place == null || place.equals(blank.place));
    }

    /** Without the proofs, if they were made with another hash. */
    State hashedWith(String other) {
        return hash.equals(other) ? this : blank(left.table, right.table, settings, place);
    }

    private static Map<String, @Nullable Object> json(Memory side) {
        Map<String, String> parts = new LinkedHashMap<>();
        side.parts.forEach((name, proof) -> parts.put(name, spell(proof)));
        return Json.object("table", side.table, "mark", side.mark, "proof", spell(side.proof), "parts", parts);
    }

    private static Memory memory(Map<?, ?> json) {
        Map<String, Proof> parts = new HashMap<>();
        Map<?, ?> stored = Json.field(json, "parts", Map.class);
        stored.forEach((name, proof) -> parts.put(name.toString(), proof(String.valueOf(proof))));
        return new Memory(
                Json.field(json, "table", String.class),
                (String) json.get("mark"),
                proof(Json.field(json, "proof", String.class)),
                parts);
    }

    private static String spell(Proof proof) {
        return proof.rows() + ":" + HexFormat.of().toHexDigits(proof.hash());
    }

    private static Proof proof(String text) {
        int colon = text.indexOf(':');
        return new Proof(
                Long.parseLong(text.substring(0, Math.max(colon, 0))),
                HexFormat.fromHexDigitsToLong(text.substring(colon + 1)));
    }
}
