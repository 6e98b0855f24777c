package dev.firth.bridge.reverse;

import dev.firth.formats.Json;
import dev.firth.formats.delta.Commit;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One attempt to bring a log up to its table. The log is loaded first, so that the table is never older than it. */
final class Run {

    private final Context context;
    private final boolean rebuild;
    private @Nullable TableHead head;
    private @Nullable Progress progress;
    private boolean anew;
    private long commits;

    Run(Context context, boolean rebuild) {
        this.context = context;
        this.rebuild = rebuild;
        load();
        if (head == null) {
            Roots.requireUnused(context.store(), context.root());
        } else if (progress == null && !head.protocol().features().contains(ReverseBridge.FEATURE)) {
            throw ReverseErrors.foreignTable(context.root());
        }
        anew = rebuild || progress == null || progress.translator() != Progress.TRANSLATOR;
    }

    /** Null if there is no log. */
    @Nullable
    Progress progress() {
        return progress;
    }

    long commits() {
        return commits;
    }

    List<Origin.Step> steps(Origin origin) {
        if (head == null || rebuild) {
            return origin.stepsAfter(null);
        } else if (progress == null || progress.commit() != head.version()) {
            throw ReverseErrors.damaged(context.root(), "has another program's commit as version " + head.version());
        } else if (!progress.point().table().equals(origin.id())) {
            throw ReverseErrors.replaced(context.table(), context.root());
        }
        List<Origin.Step> steps = origin.stepsAfter(progress.point());
        return anew ? origin.stepsAfter(null) : steps;
    }

    /** Meets whatever would stop the step, and writes nothing. */
    void rehearse(Origin.Step step) {
        try (Draft draft = draft(step, 0, true)) {
            step.writer().write(draft);
        }
    }

    /** False if a rival committed first. */
    boolean commitAll(List<Origin.Step> steps) {
        for (int i = 0; i < steps.size(); i++) {
            try {
                if (!commit(steps.get(i))) {
                    return false;
                }
            } catch (FirthException e) {
                if (i == steps.size() - 1 || !e.code().isRefusal() || e.code() == ErrorCode.MIRROR_DAMAGED) {
                    throw e;
                }
                // The table may have got rid of the cause since.
                context.warnings()
                        .add("Some states of the table have no Delta version of their own. " + e.getMessage());
                i = steps.size() - 2;
            }
        }
        if (head != null && progress != null) {
            if (steps.isEmpty()) {
                Upkeep.checkpointIfDue(context, head.version(), progress.files(), 0);
            }
            if (head.definition().property(TableDefinition.MAPPING_MODE).equalsIgnoreCase("id")) {
                context.warnings()
                        .add("Only field IDs tell the columns in the table's files apart, so the log maps columns by"
                                + " ID. Spark and Delta Kernel read that. Readers that go by names, as delta-rs does,"
                                + " fail or return nulls. " + ReverseErrors.REWRITE + ", and sync with --rebuild");
            }
        }
        return true;
    }

    private boolean commit(Origin.Step step) {
        long version = head == null ? 0 : head.version() + 1;
        long time = Math.max(step.time(), lastTime() + 1);
        long actions;
        Progress next;
        try (Draft draft = draft(step, time, false)) {
            Origin.Description description = step.writer().write(draft);
            if (head == null) {
                new MetadataFolder(context.store(), context.root())
                        .requireConditionalPut(context.root().resolve("_probe-" + UUID.randomUUID()));
            }
            next = new Progress(version, time, Progress.TRANSLATOR, step.point(), draft.files(), draft.vectors());
            if (!draft.commit(
                    version, commit -> new LogHeader(head, progress, anew).write(commit, description, next))) {
                return false;
            }
            actions = draft.actions();
        }
        commits++;
        anew = false;
        Upkeep.checkpointIfDue(context, version, next.files(), actions);
        load();
        return head != null && head.version() == version;
    }

    /** Delta travels by times that only grow, also past another program's commit. */
    private long lastTime() {
        long own = progress == null ? -1 : progress.commitTime();
        return head == null || (progress != null && progress.commit() == head.version())
                ? own
                : Math.max(own, head.time());
    }

    private Draft draft(Origin.Step step, long time, boolean dryRun) {
        Commit start = new Commit(
                "SYNC",
                time,
                Json.object(
                        "inCommitTimestamp",
                        time,
                        "operationParameters",
                        Map.of(
                                "source",
                                context.table(),
                                "pin",
                                String.valueOf(step.point().pin()))));
        return new Draft(context, head, anew ? null : progress, start, dryRun);
    }

    private void load() {
        try {
            head = TableHead.latest(context.store(), context.root());
        } catch (FirthException e) {
            throw e.code() == ErrorCode.CORRUPT_LOG ? ReverseErrors.unreadable(context.root(), e) : e;
        }
        progress = head == null ? null : Progress.of(head);
    }
}
