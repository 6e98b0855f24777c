package dev.firth.server.api;

import dev.firth.server.http.Call;
import dev.firth.server.http.Faults;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import dev.firth.server.http.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of routes. A route lists its query parameters, and any other is refused. */
final class Routes {
    private final Tokens tokens;
    private final List<Route> routes = new ArrayList<>();

    /**
     * One operation.
     *
     * @param template such as {@code /api/tables/{id}}
     * @param open whether it needs no token
     */
    record Route(
            String method, String template, List<String> parameters, boolean open, Function<ApiCall, Reply> handler) {}

    Routes(Tokens tokens) {
        this.tokens = tokens;
    }

    void add(String method, String template, Function<ApiCall, Reply> handler, String... parameters) {
        routes.add(new Route(method, template, List.of(parameters), false, handler));
    }

    /** A {@code GET} that takes the parameters of {@link Paging} beside its filters. */
    void addList(String template, Function<ApiCall, Reply> handler, String... filters) {
        add(
                "GET",
                template,
                handler,
                Stream.concat(Stream.of(filters), Stream.of(Paging.LIMIT, Paging.TOKEN))
                        .toArray(String[]::new));
    }

    /** One that needs no token. */
    void addOpen(String method, String template, Function<ApiCall, Reply> handler) {
        routes.add(new Route(method, template, List.of(), true, handler));
    }

    List<Route> all() {
        return List.copyOf(routes);
    }

    boolean has(Call call) {
        return routes.stream().anyMatch(route -> call.match(route.template) != null);
    }

    Reply handle(Call call) {
        String method = call.reads() ? "GET" : call.method();
        List<Route> others = new ArrayList<>();
        for (Route route : routes) {
            Map<String, String> names = call.match(route.template);
            if (names != null && route.method.equals(method)) {
                call.routeTo(route.template);
                if (!route.open) {
                    call.signIn(tokens.authenticate(call));
                }
                return route.handler.apply(new ApiCall(call, names, route.parameters));
            } else if (names != null) {
                others.add(route);
            }
        }
        call.signIn(tokens.authenticate(call));
        if (others.isEmpty()) {
            throw new Refusal(404, "NotFoundException", "There is no such route. /api/openapi.json lists them");
        }
        call.routeTo(others.get(0).template);
        return wrongMethod(others.stream().map(Route::method).collect(Collectors.joining(", ")));
    }

    static Reply wrongMethod(String allowed) {
        return Faults.ofApi(
                        new Refusal(405, "BadRequestException", "This path takes only " + allowed), Map.of(), bug -> {})
                .with("Allow", allowed);
    }
}
