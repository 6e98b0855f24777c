package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.server.http.Call;
import dev.firth.server.http.Reply;
import dev.firth.server.http.Tokens;
import dev.firth.server.metrics.Metrics;
import java.util.function.Consumer;

/** All that the server answers but Iceberg's protocol. */
public final class Api {
    private final Routes routes;

    /** {@code bugs} is told of each failure that is Firth's own fault. */
    public Api(Catalog catalog, Tokens tokens, Metrics metrics, Consumer<Throwable> bugs) {
        this.routes = new Routes(tokens);
        OpenApi.addTo(routes);
        routes.add("GET", "/metrics", call -> metrics.scrape(call.principal()));
        new SessionRoutes(catalog, tokens).addTo(routes);
        new TableRoutes(catalog).addTo(routes);
        new DefinitionRoutes(catalog).addTo(routes);
        new CheckRoutes(catalog).addTo(routes);
        new GrantRoutes(catalog).addTo(routes);
        new JobRoutes(catalog).addTo(routes);
        new StatementRoutes(catalog, bugs).addTo(routes);
    }

    public boolean serves(Call call) {
        return call.isBelow("api") || Dashboard.serves(call) || routes.has(call);
    }

    /** Signs the caller in, where the route needs that. */
    public Reply handle(Call call) {
        return Dashboard.serves(call)
                ? Dashboard.file(call)
                : routes.handle(call).with("Cache-Control", "no-store");
    }

    Routes routes() {
        return routes;
    }
}
