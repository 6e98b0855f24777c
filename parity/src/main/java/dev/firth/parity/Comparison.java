package dev.firth.parity;

import dev.firth.parity.CompareReport.Counts;
import dev.firth.parity.Crew.Both;
import dev.firth.rows.address.Tables;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of {@code firth compare}: pin both sides, prove, and only if that fails, locate. */
public final class Comparison {
    private final Tables tables;
    private final Both<Side> given;
    private final CompareOptions options;
    private final Sides sides;
    private final Crew crew;
    private final ReportDraft draft;

    private Comparison(Tables tables, Both<Side> given, CompareOptions options, Sides sides, List<String> warnings) {
        this.tables = tables;
        this.given = given;
        this.options = options;
        this.sides = sides;
        this.crew = new Crew(tables.isRemote(), options.progress);
        this.draft = new ReportDraft(given, sides, warnings);
    }

    /**
     * Compares two tables. That they differ is a result, and no error.
     *
     * @throws FirthException if a side or an option is refused, or cannot be read
     */
    public static CompareReport run(Tables tables, Side left, Side right, CompareOptions options) {
        if (options.watermark != null && options.stateFile == null) {
            throw ParityErrors.usage("A watermark needs a file to live in", "Add --state FILE");
        }
        for (Location output : Stream.of(options.diffFile, options.stateFile)
                .filter(Objects::nonNull)
                .toList()) {
            if (Tables.covers(left.address(), output) || Tables.covers(right.address(), output)) {
                throw ParityErrors.usage(
                        output + " would replace or join the files that are compared", "Write it outside both sides");
            }
        }
        long bytesBefore = tables.bytesRead();
        List<String> warnings = new ArrayList<>();
        try (MirrorHold hold = new MirrorHold(tables, left, right, options, warnings)) {
            boolean ready = hold.release();
            Comparison comparison = new Comparison(tables, new Both<>(left, right), options, hold.sides(), warnings);
            Status status = ready ? comparison.compare() : Status.NOT_READY;
            warnings.addAll(tables.warnings());
            return comparison.draft.finish(status, comparison.crew.rowsRead(), tables.bytesRead() - bytesBefore);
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
            return Status.FAIL_SCHEMA;
        }
        Watermark watermark = options.stateFile == null
                ? null
                : new Watermark(
                        tables.store(),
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
            if (watermark != null && watermark.stillHolds()) {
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

    private Status examine(Plan plan, @Nullable Watermark watermark, @Nullable DiffFile file) {
        Examination examination =
                new Examination(sides, plan, options, crew, watermark == null ? null : watermark.known());
        Recheck recheck = new Recheck();
        Findings findings = new Findings(
                plan,
                options.shown,
                file == null ? null : file::write,
                options.recheck == null ? null : recheck::remember);
        examination.locate(findings);
        draft.examined(examination, findings);
        Status status;
        if (findings.differences() > 0) {
            status = findings.onlyLeft == findings.onlyRight ? Status.FAIL_FIELD : Status.FAIL_COUNT;
        } else {
            status = plan.relaxed().rounded().isEmpty() ? Status.PASS_CLEAN : Status.REDUCED_FIDELITY;
        }
        if (findings.differences() > 0 && options.recheck != null) {
            draft.recheck = recheck(recheck, options.recheck, watermark);
        }
        draft.differences = findings.first(draft.recheck == null ? null : recheck::isLate);
        return watermark != null && watermark.advance(examination, plan, status == Status.PASS_CLEAN)
                ? Status.NO_NEW_DATA
                : status;
    }

    private CompareReport.@Nullable Recheck recheck(Recheck recheck, Duration delay, @Nullable Watermark watermark) {
        if (recheck.hasTooMany()) {
            draft.warnings.add("More than " + Findings.MOST_RECHECKED + " keys differ, which is too many to recheck");
            return null;
        }
        MirrorHold.sleep(delay);
        try (Sides latest =
                Sides.open(tables, given.left().at(null), given.right().at(null))) {
            Plan plan = Planner.plan(new Partners(latest.left(), latest.right(), options.renames), options);
            if (!plan.differences().isEmpty()) {
                draft.warnings.add("The latest versions have different schemas, so they were not rechecked");
                return null;
            }
            return recheck.run(latest, watermark == null ? plan : watermark.narrow(plan), options, crew);
        }
    }
}
