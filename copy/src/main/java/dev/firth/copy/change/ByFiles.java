package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Part;
import dev.firth.rows.sink.Action;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the plain files that no earlier run has copied. The cursor has a digest of each file's name, size and time. */
final class ByFiles implements Method {
    private static final String NAMES = "names";
    private static final String FILES = "files";

    private final Layout layout;
    private final Cursor cursor;
    private final Digests names;
    private final Digests files;
    /** The oldest first. */
    private final List<Part> fresh = new ArrayList<>();

    private int changed;
    private boolean lostAny;

    ByFiles(Layout layout, int most) {
        this.layout = layout;
        this.cursor = new Cursor(layout, FILES, null);
        this.names = new Digests(most);
        Digests present = new Digests(most);
        Digests knownNames = known(NAMES);
        Digests known = known(FILES);
        Digests.Claims named = knownNames.claims();
        Digests.Claims copied = known.claims();
        int kept = 0;
        for (Part part : layout.everything()) {
            ObjectInfo file = fileOf(part);
            // However the address was spelled.
            Location real = file.location().real();
            long name = Digests.of(real.toString());
            long stamp = Digests.of(file.size() + " " + file.modifiedMillis() + " " + real);
            names.add(name);
            present.add(stamp);
            boolean wasThere = named.claim(name);
            if (copied.claim(stamp)) {
                kept += wasThere ? 1 : 0;
                continue;
            } else if (wasThere && !layout.matches()) {
                throw FeedErrors.fileChanged(file.location());
            }
            changed += wasThere ? 1 : 0;
            fresh.add(part);
        }
        if (2 * names.count() > most) {
            throw FeedErrors.tooManyFiles(most / 2);
        }
        lostAny = kept < knownNames.count();
        // A file that is gone is remembered while there is room, so that it is not copied again if it comes back.
        files = present.union(known, most - names.count());
        fresh.sort(Comparator.<Part>comparingLong(part -> fileOf(part).modifiedMillis())
                .thenComparing(part -> fileOf(part).location().toString()));
    }

    @Override
    public String describe() {
        return cursor.skips()
                ? "Skip the first load, and note the files that are there: " + fresh.size()
                : "Copy the files that no earlier run has: " + (fresh.size() - changed) + " new of " + names.count()
                        + (changed == 0 ? "" : ", and " + changed + " changed");
    }

    @Override
    public void find(Findings findings) {
        boolean whole = cursor.isWhole() && !lostAny && (cursor.isFirst() || !layout.matches() || fresh.isEmpty());
        List<Part> parts = cursor.skips() ? List.of() : fresh;
        if (layout.matches() && parts.size() > 1) {
            try (Newest newest = new Newest(layout, findings)) {
                Scan.run(parts, (part, batch, codec) -> newest.add(batch, row -> (long) part, codec));
                if (newest.settle(FeedErrors::keyTwice)) {
                    whole = false;
                    findings.warn("Some keys are in several rows. For each, the file that was written last decided");
                }
            }
        } else {
            parts.forEach(part -> findings.stream(layout.matches() ? Action.UPSERT : Action.APPEND, Stamp.NEW, part));
        }
        String next = cursor.next(Json.object(NAMES, names.toJson(), FILES, files.toJson()), whole);
        findings.conclude(whole, () -> next);
    }

    private Digests known(String field) {
        Digests known = cursor.isFirst() ? new Digests(0) : Digests.parse(cursor.state(), field);
        if (!known.isListed()) {
            throw FeedErrors.damagedCursor();
        }
        return known;
    }

    private ObjectInfo fileOf(Part part) {
        ObjectInfo file = part.plainFile();
        if (file == null) {
            throw FeedErrors.noHistory(layout.source());
        }
        return file;
    }
}
