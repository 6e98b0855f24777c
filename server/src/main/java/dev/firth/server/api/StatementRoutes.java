package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.SqlSession;
import dev.firth.query.Rows;
import dev.firth.server.http.Call;
import dev.firth.server.http.Faults;
import dev.firth.server.http.Reply;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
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
}
