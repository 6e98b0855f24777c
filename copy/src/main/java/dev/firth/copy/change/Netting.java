package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.Changing.Change;
import dev.firth.rows.Changing.Kind;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Cancels each row that was deleted against an equal one that was inserted, and turns what is left into actions.
 * Rows meet in {@link Groups}, by their key or else by all their values, so memory does not grow with their number.
 */
final class Netting {
    private final Layout layout;
    private final List<Change> changes;
    private final boolean perCommit;
    private final Findings findings;
    private final boolean keyed;
    /** For each change, the position of the first one of its commit. */
    private final int[] commits;

    /** @param perCommit whether only the rows of one commit cancel */
    Netting(Layout layout, List<Change> changes, boolean perCommit, Findings findings) {
        this.layout = layout;
        this.changes = changes;
        this.perCommit = perCommit;
        this.findings = findings;
        this.keyed = !layout.key().isEmpty();
        this.commits = new int[changes.size()];
        for (int i = 1; i < commits.length; i++) {
            boolean same = Stamp.of(Kind.INSERT, changes.get(i)).equals(Stamp.of(Kind.INSERT, changes.get(i - 1)));
            commits[i] = same ? commits[i - 1] : i;
        }
    }

    void run() {
        try (Survivors survivors = new Survivors(layout, findings)) {
            try (Groups groups = new Groups()) {
                Scan.run(
                        changes.stream().map(Change::rows).toList(),
                        (change, batch, codec) -> gather(groups, change, batch, codec));
                Scan.groups(groups, (group, rows) -> settle(group, rows, survivors));
            }
            survivors.settle(commit -> Stamp.of(Kind.DELETE, changes.get(commit)));
        }
    }

    private void gather(Groups groups, int change, Batch batch, RowCodec codec) {
        int file = findings.places.number(batch.origin());
        // Equal rows are counted here, so that a million of them do not make a group of a million.
        Map<ByteBuffer, Held> counted = new LinkedHashMap<>();
        for (int row = 0; row < batch.size(); row++) {
            if (!batch.shows(row)) {
                continue;
            }
            if (keyed) {
                groups.add(
                        group(codec.encode(batch, row, layout.key()), change),
                        Held.of(change, file, batch, row, codec.encode(batch, row, layout.all()))
                                .toBytes());
            } else {
                counted.merge(
                        ByteBuffer.wrap(group(codec.encode(batch, row, layout.all()), change)),
                        Held.of(change, file, batch, row, new byte[0]),
                        (first, next) -> first.with(change, first.count() + 1, first.values()));
            }
        }
        counted.forEach((group, held) -> groups.add(Held.bytes(group), held.toBytes()));
    }

    private byte[] group(byte[] values, int change) {
        return ByteBuffer.allocate(values.length + Integer.BYTES)
                .put(values)
                .putInt(perCommit ? commits[change] : 0)
                .array();
    }

    private void settle(byte[] group, List<byte[]> stored, Survivors survivors) {
        byte[] shared = Arrays.copyOf(group, group.length - Integer.BYTES);
        List<Held> rows = new ArrayList<>(stored.size());
        for (byte[] bytes : stored) {
            Held held = Held.parse(bytes);
            rows.add(keyed ? held : held.with(held.tag(), held.count(), ByteBuffer.wrap(shared)));
        }
        rows.sort(Comparator.<Held>comparingInt(held -> commits[held.tag()]).thenComparing(held -> !isOld(held)));
        Map<ByteBuffer, Tally> tallies = new LinkedHashMap<>();
        rows.forEach(held ->
                tallies.computeIfAbsent(held.values(), first -> new Tally(held)).add(held));
        long added = 0;
        long removed = 0;
        int commit = 0;
        for (Tally tally : tallies.values()) {
            added += Math.max(0, tally.net);
            removed += Math.max(0, -tally.net);
            commit = Math.max(commit, tally.changedIn());
        }
        if (added + removed == 0) {
            return;
        } else if (layout.matches()) {
            apply(shared, tallies.values(), added > 0, removed > 0, commit, survivors);
            return;
        }
        boolean update = added == 1 && removed == 1;
        for (Tally tally : tallies.values()) {
            if (tally.net > 0) {
                keep(Action.APPEND, update ? Kind.UPDATE_POSTIMAGE : Kind.INSERT, commit, tally.row, tally.net);
            } else if (tally.net < 0 && (perCommit || !update)) {
                keep(removing(), update ? Kind.UPDATE_PREIMAGE : Kind.DELETE, commit, tally.row, -tally.net);
            }
        }
    }

    private void apply(
            byte[] key, Collection<Tally> tallies, boolean adds, boolean removes, int commit, Survivors survivors) {
        if (tallies.stream().mapToLong(tally -> tally.live).sum() > 1) {
            throw FeedErrors.keyTwice(layout.showKey(key));
        }
        // With nothing added, a row that is still there was a twin of the deleted one.
        Tally left = tallies.stream().filter(tally -> tally.live > 0).findAny().orElse(null);
        if (left == null) {
            Tally gone =
                    tallies.stream().filter(tally -> tally.net < 0).findAny().orElseThrow();
            survivors.delete(key, gone.row.with(commit, 1, gone.row.values()));
        } else if (adds && !removes) {
            keep(Action.INSERT, Kind.INSERT, commit, left.row, 1);
        } else {
            keep(Action.UPSERT, Kind.UPDATE_POSTIMAGE, commit, left.row, 1);
        }
    }

    private Action removing() {
        boolean appends = layout.request().appends();
        if (appends && !layout.tells(SystemColumns.TYPE)) {
            throw FeedErrors.unmarkedDelete();
        } else if (!appends && layout.tellsAny()) {
            throw FeedErrors.stampedWithoutKey();
        }
        return appends ? Action.APPEND : Action.REMOVE;
    }

    private void keep(Action action, Kind kind, int commit, Held row, long times) {
        findings.keep(action, Stamp.of(kind, changes.get(commit)), row, times);
    }

    private boolean isOld(Held held) {
        return Stamp.isOld(changes.get(held.tag()).kind());
    }

    /** The story of one row's values, told in the order of the commits, and in each with the deletes first. */
    private final class Tally {
        private Held row;
        private long net;
        /** How many such rows the source is known to have. */
        private long live;

        private int commit = -1;
        private long netBefore;
        private int changedBefore;

        Tally(Held row) {
            this.row = row;
        }

        void add(Held held) {
            if (commits[held.tag()] != commit) {
                changedBefore = changedIn();
                netBefore = net;
                commit = commits[held.tag()];
            }
            int change = isOld(held) ? -held.count() : held.count();
            net += change;
            live = Math.max(0, live + change);
            row = held;
        }

        /** The last commit that did more than move it. */
        int changedIn() {
            return net == netBefore ? changedBefore : commit;
        }
    }
}
