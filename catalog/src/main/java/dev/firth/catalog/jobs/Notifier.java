package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.Webhook;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the webhooks that are due. One whose sender dies is due again, so each arrives at least once. */
final class Notifier {
    /** With the pauses between them, about a day. */
    private static final int MOST_ATTEMPTS = 36;

    private static final int AT_ONCE = 8;
    private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(30);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private final JobDoor door;
    private final Runnable freed;
    private final Chores senders;
    private final AtomicInteger sending = new AtomicInteger();

    /** {@code url} is the job's present one, in the vault's form. */
    private record Letter(
            Notices.Pending pending, Run run, @Nullable String url) {}

    Notifier(JobDoor door, Consumer<Throwable> bugs, Runnable freed) {
        this.door = door;
        this.freed = freed;
        this.senders = new Chores("firth-webhook", bugs);
    }

    boolean hasRoom() {
        return sending.get() < AT_ONCE;
    }

    void take() {
        List<Letter> letters = door.write(entries -> {
            long now = entries.now();
            Notices notices = new Notices(entries.jdbc());
            List<Letter> taken = new ArrayList<>();
            for (Notices.Pending pending : notices.due(now, AT_ONCE - sending.get())) {
                notices.attempt(pending.run(), now + LONGEST_ATTEMPT.toMillis());
                RunRows.Row row = new RunRows(entries.jdbc()).get(pending.run());
                taken.add(new Letter(
                        pending,
                        row.run(),
                        Job.withId(entries, row.key().job()).spec().webhook()));
            }
            return taken;
        });
        for (Letter letter : letters) {
            sending.incrementAndGet();
            senders.start(() -> {
                try {
                    note(letter.pending, send(letter));
                } finally {
                    sending.decrementAndGet();
                    freed.run();
                }
            });
        }
    }

    void close() {
        senders.stop(Duration.ofSeconds(5));
    }

    private Webhook.Delivery send(Letter letter) {
        if (letter.url == null) {
            return new Webhook.Delivery(false, false, "The job's webhook was removed");
        }
        Run run = letter.run;
        try {
            return Webhook.of(door.reveal(letter.url, "The webhook"))
                    .send(new Webhook.Notice(
                            run.job(),
                            run.kind().toString(),
                            Long.toString(run.id()),
                            run.trigger().toString(),
                            run.attempt(),
                            run.status(),
                            letter.pending.counts(),
                            letter.pending.errorCode()));
        } catch (FirthException e) {
            // Another server may have the variable or the key, or the URL may be corrected.
            return new Webhook.Delivery(false, true, "The URL cannot be had: " + e.code());
        }
    }

    private void note(Notices.Pending pending, Webhook.Delivery delivery) {
        int attempts = pending.attempts() + 1;
        boolean again = !delivery.delivered() && delivery.retryable() && attempts < MOST_ATTEMPTS;
        long pause = Math.min(LONGEST_PAUSE.toMillis(), 500L << Math.min(attempts, 20));
        door.write(entries -> new Notices(entries.jdbc())
                .note(pending.run(), delivery.delivered(), again ? entries.now() + pause : null, delivery.detail()));
    }
}
