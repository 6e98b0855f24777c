package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Changing;
import dev.firth.rows.Changing.Change;
import dev.firth.rows.Changing.Kind;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.filter.Filters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Finds changes in the source's own history. */
final class ByHistory implements Method {
    private static final String POSITION = "position";

    private final Layout layout;
    private final Changing source;
    private final Cursor cursor;
    private final boolean appends;
    private final boolean everyChange;
    private final List<Change> changes = new ArrayList<>();

    ByHistory(Layout layout, Changing source) {
        this.layout = layout;
        this.source = source;
        this.cursor = new Cursor(layout, "history", null);
        this.appends = layout.request().appends();
        this.everyChange = appends && layout.request().increment().everyChange();
        if (!cursor.isFirst()) {
            List<Column> read = new ArrayList<>(layout.stored());
            UnaryOperator<Part> filtering = Filters.sieving(layout.request().filter(), read);
            boolean dated = layout.tells(SystemColumns.VERSION) || layout.tells(SystemColumns.TIME);
            String since = Cursor.field(cursor.state(), POSITION, String.class);
            for (Change change : source.changes(since, read, everyChange || (dated && source.keepsEveryChange()))) {
                changes.add(new Change(change.kind(), change.version(), change.time(), filtering.apply(change.rows())));
            }
        }
    }

    @Override
    public String describe() {
        if (cursor.isFirst()) {
            return (cursor.skips() ? "Skip the first load, and note " : "Load every row at ") + source.pin()
                    + ", from which the next run takes the changes";
        }
        return (everyChange ? "Append every change" : appends ? "Append the net changes" : "Apply the net changes")
                + " from the last run to " + source.pin()
                + (appends ? "" : layout.matches() ? ", by key" : ", by whole rows");
    }

    @Override
    public void find(Findings findings) {
        if (cursor.isFirst() && !cursor.skips()) {
            Stamp stamp = layout.tellsAny() ? new Stamp(Kind.INSERT, source.version(), source.time()) : Stamp.NEW;
            layout.everything().forEach(part -> findings.stream(layout.adding(), stamp, part));
        } else if (everyChange) {
            findEach(findings);
        } else if (changes.stream().allMatch(change -> change.kind() == Kind.INSERT)) {
            changes.forEach(change -> stream(change, findings));
        } else if (appends && !source.keepsEveryChange() && layout.request().filter() == null) {
            // They are net already, and the source has paired them.
            changes.stream()
                    .filter(change -> change.kind() != Kind.UPDATE_PREIMAGE
                            || layout.request().increment().oldRows())
                    .forEach(change -> stream(change, findings));
        } else {
            new Netting(layout, changes, false, findings).run();
        }
        boolean whole = cursor.isWhole() && (!appends || changes.isEmpty());
        String next = cursor.next(Json.object(POSITION, source.position()), whole);
        findings.conclude(whole, () -> next);
    }

    private void findEach(Findings findings) {
        Map<Stamp, List<Change>> commits = new LinkedHashMap<>();
        for (Change change : changes) {
            commits.computeIfAbsent(Stamp.of(Kind.INSERT, change), first -> new ArrayList<>())
                    .add(change);
        }
        List<Change> mixed = new ArrayList<>();
        for (List<Change> commit : commits.values()) {
            Set<Kind> kinds = commit.stream().map(Change::kind).collect(Collectors.toSet());
            // A feed's rows are exact, but a filter may keep only half of an update.
            boolean exact =
                    kinds.contains(Kind.UPDATE_PREIMAGE) && layout.request().filter() == null;
            if (exact || kinds.size() == 1) {
                commit.forEach(change -> stream(change, findings));
            } else {
                mixed.addAll(commit);
            }
        }
        new Netting(layout, mixed, true, findings).run();
    }

    private void stream(Change change, Findings findings) {
        if (!Stamp.isOld(change.kind()) || layout.tells(SystemColumns.TYPE)) {
            findings.stream(layout.adding(), Stamp.of(change.kind(), change), change.rows());
        } else if (change.rows().hasRows()) {
            throw FeedErrors.unmarkedDelete();
        }
    }
}
