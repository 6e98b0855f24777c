package dev.firth.parity;

import dev.firth.rows.DeltaPoint;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

/** Brings a Delta table and its mirror to the same version, so that lag never shows as a difference. */
final class MirrorHold implements AutoCloseable {
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    private final Tables tables;
    private final CompareOptions options;
    private final List<String> warnings;
    private final boolean deltaIsLeft;
    private final Side mirror;
    private Side table;
    private Sides sides;

    /** Opens both sides, which this then owns. */
    MirrorHold(Tables tables, Side left, Side right, CompareOptions options, List<String> warnings) {
        this.tables = tables;
        this.options = options;
        this.warnings = warnings;
        this.sides = Sides.open(tables, left, right);
        this.deltaIsLeft = mirrors(sides.right(), sides.left());
        this.table = deltaIsLeft ? left : right;
        this.mirror = deltaIsLeft ? right : left;
    }

    Sides sides() {
        return sides;
    }

    /** Both sides anew, with no pins and no hold, and the table in its mirror's zone. The caller closes them. */
    Sides openLatest() {
        return deltaIsLeft
                ? Sides.open(tables, table.at(null), mirror.at(null))
                : Sides.open(tables, mirror.at(null), table.at(null));
    }

    /** False if the mirror is still behind. Any other pair of sides is left as it is. */
    boolean release() {
        if (!mirrors(sides.get(!deltaIsLeft), sides.get(deltaIsLeft))) {
            if (options.atMirror) {
                throw ParityErrors.usage(
                        "--at-mirror needs a Delta table and its own mirror",
                        "Pin other tables with --left-at and --right-at");
            }
            return true;
        }
        adoptZone();
        boolean tablePinned = table.options().at() != null;
        if (options.atMirror && tablePinned) {
            throw ParityErrors.usage("--at-mirror and a pin both choose the Delta version", "Give one of them");
        } else if (options.atMirror) {
            if (mirrored() != version()) {
                reopenTable(mirrored());
            }
            return true;
        } else if (mirror.options().at() == null && !catchesUp()) {
            return false;
        }
        if (mirrored() > version() && !tablePinned) {
            followMirror();
        } else if (mirrored() > version()
                || (mirrored() < version() && mirror.options().at() != null)) {
            warnings.add("The pins are version " + version() + " of the table and the mirror of version " + mirrored()
                    + ", so what was committed between the two shows as differences");
        }
        return true;
    }

    @Override
    public void close() {
        sides.close();
    }

    /** The table's pin stays where it is meanwhile, so a mirror that keeps up with a busy table gets there. */
    private boolean catchesUp() {
        long start = System.nanoTime();
        Duration pause = Duration.ofMillis(50);
        for (long tried = -1;
                mirrored() >= 0 && mirrored() < version();
                pause = min(pause.multipliedBy(2), LONGEST_POLL)) {
            if (mirrored() != tried && hasSameRows(mirrored())) {
                return true;
            }
            tried = mirrored();
            Duration left = options.mirrorWait.minusNanos(System.nanoTime() - start);
            if (left.isNegative() || Tables.isFixed(mirror.address())) {
                warnings.add("The mirror holds version " + mirrored() + " and the table is at version " + version()
                        + ". Sync it, wait longer with --wait, or compare version " + mirrored() + " with --at-mirror");
                return false;
            }
            sleep(min(pause, left));
            sides = sides.with(!deltaIsLeft, tables.open(mirror.address(), mirror.options()));
        }
        return true;
    }

    /** Whether the commits since a version changed no data. If they changed the schema, that version is read. */
    private boolean hasSameRows(long version) {
        Source now = sides.get(deltaIsLeft);
        boolean sameSchema;
        try (Source then = tables.open(table.address(), table.options().pinnedAt(Long.toString(version)))) {
            String mark = then.mark();
            if (mark == null || !now.isUnchangedSince(mark)) {
                return false;
            }
            sameSchema = then.definition().equals(now.definition());
        } catch (FirthException e) {
            if (e.code() != ErrorCode.PIN_UNAVAILABLE) {
                throw e;
            }
            return false;
        }
        if (!sameSchema && table.options().at() != null) {
            // The user's pin is obeyed, so the mirror has to get that schema first.
            return false;
        } else if (!sameSchema) {
            warnings.add("The table's schema has changed since version " + version + ", and its rows have not."
                    + " That version was compared, because the mirror holds it");
            reopenTable(version);
        }
        return true;
    }

    private void followMirror() {
        try {
            reopenTable(mirrored());
        } catch (FirthException e) {
            if (e.code() != ErrorCode.PIN_UNAVAILABLE) {
                throw e;
            }
            warnings.add("The mirror holds version " + mirrored() + ", which the table does not have."
                    + " The table may have been replaced");
        }
    }

    private void adoptZone() {
        ZoneId zone = sides.get(!deltaIsLeft).mirroredZone();
        ReadOptions own = table.options();
        if (zone != null && own.partitionZone() == null) {
            table = new Side(table.address(), new ReadOptions(own.at(), own.query(), zone, own.text(), own.textFlag()));
            warnings.add(
                    "Timestamp partition values with no zone were read in " + zone + ", as the mirror was told to");
            reopenTable(version());
        }
    }

    private void reopenTable(long version) {
        sides = sides.with(
                deltaIsLeft, tables.open(table.address(), table.options().pinnedAt(Long.toString(version))));
    }

    private long version() {
        return Objects.requireNonNull(sides.get(deltaIsLeft).delta()).version();
    }

    /** -1 once another writer has committed to the mirror, which then has to be judged by its rows. */
    private long mirrored() {
        DeltaPoint point = sides.get(!deltaIsLeft).mirrored();
        return point == null ? -1 : point.version();
    }

    private static boolean mirrors(Source mirror, Source table) {
        DeltaPoint claimed = mirror.mirrored();
        DeltaPoint actual = claimed == null ? null : table.delta();
        return claimed != null
                && actual != null
                && claimed.table().real().equals(actual.table().real());
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw ParityErrors.interrupted(e);
        }
    }
}
