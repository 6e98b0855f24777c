package dev.firth.parity;

import java.util.ArrayList;
import java.util.List;

/** Takes the stretch of a task's findings that the driver has asked for, and counts them all. */
final class Page {
    /** About what a finding takes in memory besides its rows. */
    private static final int OVERHEAD = 100;

    private final Request request;
    private final List<Finding> taken = new ArrayList<>();
    private long seen;
    private long bytes;

    /**
     * @param skip how many the driver has
     * @param needed whether to give one even if it is larger than {@code bytes}
     */
    record Request(long skip, long most, long bytes, boolean needed) {}

    /** The stretch, and how many findings there are in all. */
    record Reply(List<Finding> findings, long total, Findings.Tally tally) {}

    Page(Request request) {
        this.request = request;
    }

    void offer(Finding finding) {
        if (seen++ >= request.skip && taken.size() < request.most && bytes <= request.bytes) {
            bytes += OVERHEAD + finding.size();
            if (bytes <= request.bytes || (request.needed && taken.isEmpty())) {
                taken.add(finding);
            }
        }
    }

    Reply reply(Findings.Tally tally) {
        return new Reply(taken, seen, tally);
    }
}
