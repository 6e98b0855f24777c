package dev.firth.parity;

import java.io.ByteArrayOutputStream;

/** Takes the stretch of a task's findings that the driver has asked for, and counts them all. */
final class Page {
    private final Request request;
    private final ByteArrayOutputStream taken = new ByteArrayOutputStream();
    private long count;
    private long seen;
    private boolean full;

    /**
     * What the driver asks for.
     *
     * @param skip how many it has
     * @param needed whether to give one even if it is larger than {@code bytes}
     */
    record Request(long skip, long most, long bytes, boolean needed) {}

    /** So many findings, one after the other as {@link Finding#toBytes} has them, and how many there are in all. */
    record Reply(byte[] findings, long count, long total, Findings.Tally tally) {}

    Page(Request request) {
        this.request = request;
    }

    void offer(Finding finding) {
        if (seen++ >= request.skip && count < request.most && !full) {
            byte[] bytes = finding.toBytes();
            full = taken.size() + (long) bytes.length > request.bytes;
            if (!full || (request.needed && count == 0)) {
                taken.writeBytes(bytes);
                count++;
            }
        }
    }

    Reply reply(Findings.Tally tally) {
        return new Reply(taken.toByteArray(), count, seen, tally);
    }
}
