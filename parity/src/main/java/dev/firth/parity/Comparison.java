package dev.firth.parity;

import dev.firth.parity.CompareReport.Counts;
import dev.firth.parity.Crew.Both;
import dev.firth.rows.address.Tables;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of {@code firth compare}: pin both sides, prove, and only if that fails, locate. */
public final class Comparison {
    private final Tables tables;
    private final Both<Side> given;
    private final CompareOptions options;
    private final MirrorHold hold;
    private final Sides sides;
    private final Crew crew;
    private final ReportDraft draft;

    private Comparison(
            Tables tables, Both<Side> given, CompareOptions options, MirrorHold hold, List<String> warnings) {
        this.tables = tables;
        this.given = given;
        this.options = options;
        this.hold = hold;
        this.sides = hold.sides();
        this.crew = new Crew(tables.isRemote(), options.progress);
        this.draft = new ReportDraft(given, sides, warnings);
    }

    /**
     * Compares two tables. That they differ is a result, and no error.
     *
     * @throws FirthException if a side or an option is refused, or cannot be read
     */
    public static CompareReport run(Tables tables, Side left, Side right, CompareOptions options) {
        Outputs.check(tables, left, right, options);
        long bytesBefore = tables.bytesRead();
        List<String> warnings = new ArrayList<>();
        try (MirrorHold hold = new MirrorHold(tables, left, right, options, warnings)) {
            boolean ready = hold.release();
            Comparison comparison = new Comparison(tables, new Both<>(left, right), options, hold, warnings);
            Status status = ready ? comparison.compare() : comparison.withoutRows(Status.NOT_READY);
            warnings.addAll(tables.warnings());
            return comparison.draft.finish(
                    status,
                    comparison.crew.rowsRead(),
                    tables.bytesRead() - bytesBefore + comparison.crew.bytesReadElsewhere());
        }
    }

    private Status compare() {
        Partners partners = new Partners(sides.left(), sides.right(), options.renames);
        // Two empty files have no columns for an option to fit.
        boolean blank =
                sides.left().columns().isEmpty() && sides.right().columns().isEmpty();
        Plan plan = Planner.plan(partners, blank ? new CompareOptions() : options);
        draft.planned(plan);
        if (!plan.differences().isEmpty()) {
            return withoutRows(Status.FAIL_SCHEMA);
        }
        Watermark watermark = options.stateFile == null
                ? null
                : new Watermark(
                        tables,
                        options.stateFile,
                        given,
                        sides,
                        new Watermark.Setup(options, partners, plan),
                        draft.warnings);
        List<String> key = !plan.keyed()
                ? List.of()
                : plan.left().key().stream().map(plan.names()::get).toList();
        // The file is replaced also after a pass, so that it never shows the differences of an earlier run.
        try (DiffFile file = options.diffFile == null ? null : new DiffFile(tables.store(), options.diffFile, key)) {
            Status status = Status.NO_NEW_DATA;
            if (watermark != null && !options.allKeys && watermark.stillHolds()) {
                State state = watermark.state();
                draft.counts = new Counts(
                        state.left().proof().rows(), state.right().proof().rows(), 0, 0, 0, 0);
            } else {
                status = examine(watermark == null ? plan : watermark.narrow(plan), watermark, file);
            }
            if (file != null) {
                file.commit();
            }
            draft.watermark = watermark == null ? null : watermark.state().watermark();
            return status;
        }
    }

    /** Empties the diff file, which would else show the differences of an earlier run as those of this one. */
    private Status withoutRows(Status status) {
        if (options.diffFile != null) {
            try (DiffFile file = new DiffFile(
                    tables.store(),
                    options.diffFile,
                    options.key.stream().distinct().toList())) {
                file.commit();
            }
        }
        return status;
    }

    private Status examine(Plan plan, @Nullable Watermark watermark, @Nullable DiffFile file) {
        announce("proving", options.filter == null && watermark == null);
        Examination examination =
                new Examination(sides, plan, options, crew, watermark == null ? null : watermark.known());
        Recheck recheck = new Recheck();
        Findings findings = new Findings(
                plan,
                options.shown,
                file == null ? null : file::write,
                options.recheck == null ? null : recheck::remember);
        announce("locating", false);
        examination.locate(findings);
        CompareReport.Relaxed relaxed = plan.relaxedAfterReading(sides);
        draft.examined(examination, findings, relaxed);
        Status status;
        if (findings.differences() > 0) {
            status = findings.surplus() == 0 ? Status.FAIL_FIELD : Status.FAIL_COUNT;
        } else {
            status = relaxed.rounded().isEmpty() ? Status.PASS_CLEAN : Status.REDUCED_FIDELITY;
        }
        if (findings.differences() > 0 && options.recheck != null) {
            draft.recheck = recheck(recheck, options.recheck, watermark);
        }
        draft.differences = findings.first(draft.recheck == null ? null : recheck::isLate);
        return watermark != null && watermark.advance(examination, plan, status == Status.PASS_CLEAN)
                ? Status.NO_NEW_DATA
                : status;
    }

    private void announce(String phase, boolean readsAll) {
        if (options.phases != null) {
            long left = readsAll ? sides.left().storedRows() : -1;
            long right = left < 0 ? -1 : sides.right().storedRows();
            options.phases.accept(new Phase(phase, crew.rowsRead(), right < 0 ? -1 : left + right));
        }
    }

    private CompareReport.@Nullable Recheck recheck(Recheck recheck, Duration delay, @Nullable Watermark watermark) {
        if (recheck.hasTooMany()) {
            draft.warnings.add("More than " + Findings.MOST_RECHECKED + " keys differ, which is too many to recheck");
            return null;
        }
        announce("rechecking", false);
        MirrorHold.sleep(delay);
        try (Sides latest = hold.openLatest()) {
            Plan plan = Planner.plan(new Partners(latest.left(), latest.right(), options.renames), options);
            if (!plan.differences().isEmpty()) {
                draft.warnings.add("The latest versions have different schemas, so they were not rechecked");
                return null;
            }
            return recheck.run(latest, watermark == null ? plan : watermark.narrow(plan), options, crew);
        }
    }
}
