package dev.firth.server;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Audit;
import dev.firth.formats.Json;
import dev.firth.server.api.Api;
import dev.firth.server.http.Call;
import dev.firth.server.http.Faults;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import dev.firth.server.http.Tokens;
import dev.firth.server.metrics.Metrics;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers every request, and notes it in the audit log. */
final class Router extends Handler.Abstract {
    private static final List<String> SIGN_IN = List.of("iceberg", "v1", "oauth", "tokens");

    private final Audit audit;
    private final Tokens tokens;
    private final IcebergRoutes iceberg;
    private final Metrics metrics;
    private final Api api;
    private final Consumer<Throwable> bugs;

    Router(Catalog catalog, Tokens tokens, Consumer<Throwable> bugs) {
        this.audit = catalog.audit();
        this.tokens = tokens;
        this.iceberg = new IcebergRoutes(catalog);
        this.metrics = new Metrics(catalog);
        this.api = new Api(catalog, tokens, metrics, bugs);
        this.bugs = bugs;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Reply reply = answer(request);
        Drain.rest(request, whole -> send(whole ? reply : reply.with("Connection", "close"), response, callback));
        return true;
    }

    static boolean send(Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        reply.headers().forEach(response.getHeaders()::put);
        response.getHeaders().put("X-Content-Type-Options", "nosniff");
        response.write(true, reply.body() == null ? null : ByteBuffer.wrap(reply.body()), callback);
        return true;
    }

    private Reply answer(Request request) {
        long start = System.nanoTime();
        Call call = null;
        Reply reply;
        try {
            call = new Call(request);
            reply = route(call);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            reply = call != null && api.serves(call) ? Faults.ofApi(e, Map.of(), bugs) : Faults.reply(e, bugs);
        }
        if (call != null) {
            note(call, reply.status());
        }
        metrics.request(
                call == null ? null : call.route(), request.getMethod(), reply.status(), System.nanoTime() - start);
        return reply;
    }

    private Reply route(Call call) {
        List<String> path = call.segments();
        if (call.reads() && path.equals(List.of("health"))) {
            call.routeTo("/health");
            return Reply.ok(Json.object("status", "ok"));
        } else if (call.method().equals("POST") && path.equals(SIGN_IN)) {
            call.routeTo("/" + String.join("/", SIGN_IN));
            return tokens.grant(call);
        } else if (!call.isBelow("iceberg") && api.serves(call)) {
            return api.handle(call);
        }
        call.signIn(tokens.authenticate(call));
        if (call.isBelow("iceberg")) {
            return iceberg.handle(call);
        }
        throw new Refusal(404, "NotFoundException", "There is no such route. The Iceberg catalog is at /iceberg");
    }

    /** Statements note themselves. What a stranger sent is left out, since it is neither trusted nor bounded. */
    private void note(Call call, int status) {
        List<String> path = call.segments();
        String outcome = status < 400 ? Audit.DONE : "HTTP " + status;
        if (status == 401 || status == 429) {
            boolean signsIn =
                    path.equals(SIGN_IN) || (call.method().equals("POST") && "/api/session".equals(call.route()));
            audit.note(new Audit.Event("", signsIn ? "sign in" : "call", outcome, call.source()));
        } else if (call.isSignedIn() && call.isBelow("iceberg")) {
            String action = path.equals(SIGN_IN) ? "sign in" : call.action();
            Audit.Event event = new Audit.Event(call.principal().name(), action, outcome, call.source());
            boolean isMetrics = path.size() == 8 && path.get(7).equals("metrics");
            boolean isPlanning = path.size() >= 8 && List.of("plan", "tasks").contains(path.get(7));
            if (!call.reads() && status < 400 && !isMetrics && !isPlanning && !path.equals(SIGN_IN)) {
                audit.change(event);
            } else if (!isMetrics && (path.size() > 6 || !call.reads() || status >= 400)) {
                audit.note(event);
            }
        }
    }
}
