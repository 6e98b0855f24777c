package dev.firth.server;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.RefreshStatus;
import dev.firth.catalog.SqlSession;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Firth's own API. */
final class ApiRoutes {
    private final Catalog catalog;
    private final Consumer<Throwable> bugs;

    ApiRoutes(Catalog catalog, Consumer<Throwable> bugs) {
        this.catalog = catalog;
        this.bugs = bugs;
    }

    /** {@code path} starts after {@code api}. */
    Reply handle(Call call, List<String> path) {
        if (call.reads() && path.equals(List.of("mirrors"))) {
            call.principal().requireAdministrator("list the state of every table");
            return Reply.ok(Json.object(
                    "mirrors",
                    catalog.refreshes().stream().map(ApiRoutes::describe).toList()));
        } else if (call.method().equals("POST") && path.equals(List.of("statements"))) {
            return statements(call).with("Cache-Control", "no-store");
        }
        throw new Refusal(
                404,
                "NotFoundException",
                "There is no such route. There are POST /api/statements and GET /api/mirrors");
    }

    private Reply statements(Call call) {
        SqlJson.Request request = SqlJson.Request.parse(call.body());
        SqlSession session = catalog.session(call.principal(), call.source());
        session.moveTo(request.place());
        List<Rows> results = new ArrayList<>();
        long[] budget = {SqlJson.LARGEST_REPLY};
        try {
            session.run(request.sql(), rows -> {
                results.add(rows);
                budget[0] -= SqlJson.sizeOf(rows);
                if (budget[0] < 0) {
                    throw new FirthException(
                            ErrorCode.LIMIT_EXCEEDED,
                            "The results are larger than " + (SqlJson.LARGEST_REPLY >> 20) + " MB together",
                            "Send the statements after the first " + results.size() + " in another request");
                }
            });
            return Reply.ok(SqlJson.reply(results, session.place(), session.takeWarnings()));
        } catch (FirthException e) {
            return Faults.ofApi(e, SqlJson.reply(results, session.place(), session.takeWarnings()), bugs);
        }
    }

    private static Map<String, ?> describe(RefreshStatus status) {
        FirthException failure = status.failure();
        return Json.object(
                "database", status.database(),
                "name", status.name(),
                "location", status.table(),
                "state", status.state(),
                "delta_version", status.deltaVersion(),
                "metadata_location", status.metadata(),
                "checked_at", status.checked(),
                "failures", status.failures(),
                "error", failure == null ? null : failure.fields(),
                "warnings", status.warnings());
    }
}
