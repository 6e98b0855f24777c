package dev.firth.copy.change;

import dev.firth.copy.Increment;
import dev.firth.rows.Changing;
import dev.firth.rows.Source;

/** Chooses how the changes of a source are found. */
public final class Feeds {
    private Feeds() {}

    /** It may read the changes before it returns. The caller closes the feed. */
    public static Feed open(Feed.Request request) {
        return open(request, Digests.MOST);
    }

    /** How {@link #open} would find them, for a dry run. It refuses what that would, and reads no row. */
    public static String describe(Feed.Request request) {
        return method(new Layout(request), Digests.MOST).describe();
    }

    static Feed open(Feed.Request request, int mostDigests) {
        Layout layout = new Layout(request);
        Method method = method(layout, mostDigests);
        Findings findings = new Findings(layout, method.describe());
        boolean opened = false;
        try {
            method.find(findings);
            opened = true;
            return findings;
        } finally {
            if (!opened) {
                findings.close();
            }
        }
    }

    private static Method method(Layout layout, int mostDigests) {
        Source source = layout.source();
        Increment increment = layout.request().increment();
        if (increment.watermark() != null) {
            if (increment.everyChange()) {
                throw FeedErrors.onlyNet("A watermark shows each row only as it is now");
            }
            return new ByWatermark(layout, increment.watermark(), mostDigests);
        } else if (source instanceof Changing changing) {
            if (increment.everyChange() && !changing.keepsEveryChange()) {
                throw FeedErrors.onlyNet(FeedErrors.title(source) + " keeps only the net changes between two runs");
            }
            return new ByHistory(layout, changing);
        } else if (source.pin().kind().equals("files")) {
            return new ByFiles(layout, mostDigests);
        }
        throw FeedErrors.noHistory(source);
    }
}
