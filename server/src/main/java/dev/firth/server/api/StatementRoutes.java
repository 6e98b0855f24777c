package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.RefreshStatus;
import dev.firth.catalog.SqlSession;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.server.http.Call;
import dev.firth.server.http.Faults;
import dev.firth.server.http.Reply;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Scripts of statements. */
final class StatementRoutes {
    private final Catalog catalog;
    private final Consumer<Throwable> bugs;

    StatementRoutes(Catalog catalog, Consumer<Throwable> bugs) {
        this.catalog = catalog;
        this.bugs = bugs;
    }

    void addTo(Routes routes) {
        routes.add("POST", "/api/statements", call -> statements(call.http()));
        routes.add("GET", "/api/mirrors", call -> {
            call.principal().requireAdministrator("list the state of every table");
            return Reply.ok(Json.object(
                    "mirrors",
                    catalog.refreshes().stream().map(StatementRoutes::describe).toList()));
        });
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
