package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Token;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** The refreshes that a statement about one mirror or link sets off. */
record TableRefreshes(Catalog catalog, Statement.Target target) {
    Rows refresh(Definition stored, Change.Refresh refresh) {
        Entry.Kind kind = stored.table().kind();
        Token path = refresh.path();
        if (!kind.isFollowed() || (path != null && (kind == Entry.Kind.MIRROR || stored.isRemote()))) {
            throw SqlErrors.refused(
                    target,
                    kind.isFollowed()
                            ? "follows a log or a catalog, and takes no path"
                            : "is native, and always current",
                    kind.isFollowed() ? "Leave the path out" : "There is nothing to refresh");
        }
        Options options = refresh.options().only(kind == Entry.Kind.MIRROR ? SyncSettings.ONCE : List.of());
        Definition definition = stored;
        if (kind == Entry.Kind.LINK && !stored.isRemote()) {
            Volume volume = catalog.origins().volumes().open(Objects.requireNonNull(stored.volume()));
            if (path != null || !stored.table().is(TableSources.NEWEST)) {
                Location file = path == null
                        ? FilesOrigin.newest(volume.files(), stored.location())
                        : volume.resolve(path.text());
                definition = stored.with(TableSources.atFile(stored.table(), file));
            }
            definition = settled(definition, true);
        }
        boolean moves = !definition.equals(stored);
        Origin.State state = run(
                moves
                        ? catalog.followers().draft(definition)
                        : catalog.followers().of(definition),
                once(definition, options));
        if (!definition.pinnedAt(state.table()).equals(stored)) {
            store(definition.pinnedAt(state.table()));
        }
        return withWarnings(
                target + " is at "
                        + (state.deltaVersion() == null
                                ? state.table().location()
                                : "Delta version " + state.deltaVersion())
                        + ".",
                state);
    }

    /** Stores a changed definition, once a refresh with its new options has worked. */
    void redefine(Entry before, Definition changed) {
        Definition definition = settled(changed, false);
        Followed draft = catalog.followers().draft(definition);
        LoadedTable now = definition.standsStill() && before.kind() == Entry.Kind.MIRROR
                ? draft.origin().published()
                : null;
        if (!howSynced(definition.table()).equals(howSynced(before))) {
            // A table that stands still stays at its version.
            long version = now == null ? -1 : now.parse().propertyAsLong(MirrorKeys.DELTA_VERSION, -1);
            now = run(draft, sync -> version < 0 ? sync : sync.at(version)).table();
        }
        store(definition.pinnedAt(now));
    }

    /** A link that nothing refreshes by itself has its file in its entry, and one that is refreshed has none. */
    Definition settled(Definition definition, boolean moves) {
        Entry link = definition.table();
        if (link.kind() != Entry.Kind.LINK || definition.isRemote()) {
            return definition;
        } else if (!link.is(TableSources.NEWEST)) {
            if (link.is(Definition.AUTO_REFRESH)) {
                throw SqlErrors.refused(
                        target,
                        "names one metadata file, and so cannot refresh by itself",
                        "Give only BASE_LOCATION, or move it on with REFRESH 'PATH'");
            }
            return definition;
        } else if (!definition.standsStill()) {
            return definition.with(link.with(Definition.METADATA, null));
        } else if (!moves && link.optional(Definition.METADATA) != null) {
            return definition;
        }
        ObjectStore files = catalog.origins()
                .volumes()
                .open(Objects.requireNonNull(definition.volume()))
                .files();
        return definition.with(link.with(
                Definition.METADATA,
                FilesOrigin.newest(files, definition.location()).toString()));
    }

    UnaryOperator<SyncOptions> once(Definition definition, Options options) {
        if (options.has("AT_VERSION") && !definition.standsStill()) {
            throw SqlErrors.refused(target, "would leave AT_VERSION at once", "Give it AUTO_REFRESH = FALSE");
        }
        return SyncSettings.once(options);
    }

    static Rows withWarnings(String status, Origin.State state) {
        List<String> lines = new ArrayList<>(List.of(status));
        state.warnings().forEach(text -> lines.add("Warning: " + SyncSettings.forStatements(text)));
        return Results.status(lines);
    }

    private void store(Definition definition) {
        if (!catalog.store().write(entries -> entries.replace(definition.table()))) {
            throw SqlErrors.raced(target);
        }
    }

    private Origin.State run(Followed table, UnaryOperator<SyncOptions> once) {
        Origin.State state = table.run(Refreshes.Trigger.STATEMENT, once);
        catalog.origins().publications().now(table.definition().table(), state.table());
        return state;
    }

    /** The options that are tried before they are stored. */
    private static List<?> howSynced(Entry table) {
        return Arrays.asList(
                Entry.below(table.body(), SyncSettings.PREFIX),
                table.optional(Publications.CATALOG),
                table.optional(Publications.NAME));
    }
}
