package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.Located;
import dev.firth.storage.Location;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of a leaf, as the action that supersedes it names it. */
record BackReference(Location leaf, long row) {
    static final String FIELD = "backReference";

    static BackReference parse(Location table, Fields fields) {
        return new BackReference(LogPaths.resolveLiteral(table, fields.text("manifest")), fields.number("pos"));
    }

    /** Null for an entry of the root. */
    static @Nullable BackReference to(Located entry) {
        return entry.leaf() == null ? null : new BackReference(entry.leaf(), entry.row());
    }

    Map<String, @Nullable Object> toAction(Location table) {
        return Json.object("manifest", LogPaths.spellLiteral(table, leaf), "pos", row);
    }
}
