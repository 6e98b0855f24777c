package dev.firth.server;

import dev.firth.server.http.Call;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;

/**
 * Reads what a request's handler left of its body, without holding a thread. A connection that is closed on unread
 * bytes is reset, and a client that is still sending then never sees the reply.
 */
final class Drain implements Runnable {
    private final Request request;
    private final Consumer<Boolean> then;
    private long budget = 4L * Call.LARGEST_BODY;

    private Drain(Request request, Consumer<Boolean> then) {
        this.request = request;
        this.then = then;
    }

    /** {@code then} is told whether the body was read to its end, so that the connection can serve another request. */
    static void rest(Request request, Consumer<Boolean> then) {
        if (request.getHeaders().contains(HttpHeader.EXPECT) && Request.getContentBytesRead(request) == 0) {
            // The client waits to be asked for the body.
            then.accept(false);
        } else {
            new Drain(request, then).run();
        }
    }

    @Override
    public void run() {
        for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
            budget -= chunk.remaining();
            boolean failed = Content.Chunk.isFailure(chunk);
            chunk.release();
            if (failed || chunk.isLast() || budget < 0) {
                then.accept(!failed && chunk.isLast());
                return;
            }
        }
        request.demand(this);
    }
}
