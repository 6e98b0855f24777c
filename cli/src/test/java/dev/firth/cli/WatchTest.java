package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WatchTest {
    @Test
    void anOutageAndACommitSeenHalfWrittenAreWaitedOut() {
        Iterator<Object> turns = List.<Object>of(
                        ErrorCode.STORAGE_FAILED,
                        ErrorCode.STORAGE_FAILED,
                        ErrorCode.PUBLISH_UNKNOWN,
                        ErrorCode.STORAGE_FAILED,
                        ErrorCode.CORRUPT_LOG,
                        "synced",
                        ErrorCode.INTERRUPTED)
                .iterator();
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Session session =
                new Session(new Console(new PrintWriter(out), new PrintWriter(err), false), Map.of(), true, null);

        new Watch(
                        () -> {
                            Object turn = turns.next();
                            if (turn instanceof ErrorCode code) {
                                throw new FirthException(code, "It broke", "Wait");
                            }
                            out.append(turn.toString());
                        },
                        Duration.ofMillis(1),
                        session)
                .run();

        assertThat(out).hasToString("synced");
        assertThat(err.toString()).containsSubsequence("in 2 ms", "in 4 ms", "in 8 ms", "in 16 ms");
    }
}
