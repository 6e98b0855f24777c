package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Principal;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Reply;
import dev.firth.server.http.Tokens;
import java.util.Objects;

/** Signing in and out. */
final class SessionRoutes {
    static final String VERSION =
            Objects.requireNonNullElse(SessionRoutes.class.getPackage().getImplementationVersion(), "unknown");

    private static final String PATH = "/api/session";

    private final Catalog catalog;
    private final Tokens tokens;

    SessionRoutes(Catalog catalog, Tokens tokens) {
        this.catalog = catalog;
        this.tokens = tokens;
    }

    void addTo(Routes routes) {
        routes.addOpen("POST", PATH, this::signIn);
        routes.add("GET", PATH, this::describe);
        routes.add("DELETE", PATH, this::signOut);
    }

    private Reply signIn(ApiCall call) {
        JsonFields body = call.body("user", "secret");
        String token = tokens.openSession(call.http(), body.text("user"), body.text("secret"));
        note(call, "sign in");
        return Reply.ok(Json.object("access_token", token, "expires_in_seconds", Tokens.SESSION.toSeconds()));
    }

    private Reply describe(ApiCall call) {
        Principal principal = call.principal();
        return Reply.ok(Json.object(
                "user", principal.name(),
                "administrator", principal.administrator(),
                "roles", catalog.accounts().rolesOf(principal),
                "version", VERSION,
                "catalog_uri", call.http().origin() + "/iceberg"));
    }

    private Reply signOut(ApiCall call) {
        if (tokens.closeSession(call.http())) {
            note(call, "sign out");
        }
        return Reply.NO_CONTENT;
    }

    private void note(ApiCall call, String action) {
        catalog.audit().note(new Audit.Event(call.principal().name(), action, Audit.DONE, call.source()));
    }
}
