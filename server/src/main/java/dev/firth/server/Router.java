package dev.firth.server;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.RefreshStatus;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers every request. Only the health check and the token endpoint do without a token. */
final class Router extends Handler.Abstract {
    private final Catalog catalog;
    private final Tokens tokens;
    private final IcebergRoutes iceberg;
    private final Consumer<Throwable> bugs;

    Router(Catalog catalog, Tokens tokens, Consumer<Throwable> bugs) {
        this.catalog = catalog;
        this.tokens = tokens;
        this.iceberg = new IcebergRoutes(catalog);
        this.bugs = bugs;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Reply reply;
        try {
            reply = route(new Call(request));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            reply = Faults.reply(e, bugs);
        }
        Reply answer = reply;
        Drain.rest(request, whole -> send(whole ? answer : answer.with("Connection", "close"), response, callback));
        return true;
    }

    static boolean send(Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        reply.headers().forEach(response.getHeaders()::put);
        response.getHeaders().put("X-Content-Type-Options", "nosniff");
        if (reply.json() != null) {
            response.getHeaders().put("Content-Type", "application/json");
        }
        response.write(true, reply.json() == null ? null : ByteBuffer.wrap(reply.json()), callback);
        return true;
    }

    private Reply route(Call call) {
        List<String> path = call.segments();
        boolean reads = call.method().equals("GET") || call.method().equals("HEAD");
        if (reads && path.equals(List.of("health"))) {
            return Reply.ok(Json.object("status", "ok"));
        } else if (call.method().equals("POST") && path.equals(List.of("iceberg", "v1", "oauth", "tokens"))) {
            return tokens.grant(call);
        }
        tokens.authenticate(call);
        if (!path.isEmpty() && path.get(0).equals("iceberg")) {
            return iceberg.handle(call, path.subList(1, path.size()));
        } else if (reads && path.equals(List.of("api", "mirrors"))) {
            return Reply.ok(Json.object(
                    "mirrors",
                    catalog.refreshes().stream().map(Router::describe).toList()));
        }
        throw new Refusal(404, "NotFoundException", "There is no such route. The Iceberg catalog is at /iceberg");
    }

    private static Map<String, ?> describe(RefreshStatus status) {
        FirthException failure = status.failure();
        return Json.object(
                "name", status.name(),
                "delta_location", status.table(),
                "state", state(status),
                "delta_version", status.deltaVersion(),
                "metadata_location", status.metadata(),
                "checked_at", status.checked(),
                "failures", status.failures(),
                "error", failure == null ? null : failure.fields(),
                "warnings", status.warnings());
    }

    private static String state(RefreshStatus status) {
        if (status.failure() != null) {
            return "failing";
        }
        return status.checked() == null ? "starting" : "running";
    }
}
