package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.server.http.Tokens;
import dev.firth.server.metrics.Metrics;
import dev.firth.storage.Secret;
import java.time.Clock;
import java.util.List;
import java.util.TreeSet;

/** The table of routes, for tests outside this package. */
public final class RouteList {
    private RouteList() {}

    /** Each as its method, its path, its query parameters, and whether it is open. */
    public static List<String> of(Catalog catalog) {
        Tokens tokens = new Tokens(new Secret("unused"), catalog.accounts(), Clock.systemUTC());
        return new Api(catalog, tokens, new Metrics(catalog), bug -> {})
                .routes().all().stream()
                        .map(route -> route.method() + " " + route.template() + " " + new TreeSet<>(route.parameters())
                                + " " + route.open())
                        .toList();
    }
}
