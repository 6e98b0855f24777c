package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Commands;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Users, roles and grants. */
final class GrantRoutes {
    private static final List<ObjectType> ANY = List.of(ObjectType.values());
    private static final List<ObjectType> GRANTEES = List.of(ObjectType.ROLE, ObjectType.USER);
    private static final List<ObjectType> FUTURE = List.of(ObjectType.TABLE, ObjectType.VIEW, ObjectType.SCHEMA);

    private final Catalog catalog;

    GrantRoutes(Catalog catalog) {
        this.catalog = catalog;
    }

    void addTo(Routes routes) {
        for (ObjectType type : GRANTEES) {
            routes.addList(
                    "/api/" + Words.of(type) + "s",
                    call -> Reply.ok(call.paging().byName(commands(call).principals(type))));
        }
        routes.addList("/api/grants", this::list, "on", "to", "id", "name");
        routes.add("POST", "/api/grants", call -> change(call, false));
        routes.add("POST", "/api/revocations", call -> change(call, true));
    }

    /** What has a name: an exact one, or for what is in a database the full name as SQL spells it. */
    static Statement.Target named(ObjectType type, String name) {
        return type.isInDatabase() ? Parser.target(type, name, Command.NOWHERE) : Command.target(type, List.of(name));
    }

    private Reply list(ApiCall call) {
        String on = call.query("on");
        String to = call.query("to");
        String id = call.query("id");
        String name = call.query("name");
        Statement.Target target = null;
        if ((on != null && to != null) || (on == null && to == null && (id != null || name != null))) {
            throw ApiCall.usage("An id or a name needs either on or to", "Write ?on=table&id=ID or ?to=role&name=NAME");
        } else if (on != null) {
            target = target(call, Words.parse("type", on, ANY), id, name);
        } else if (to != null) {
            target = target(call, Words.parse("type", to, GRANTEES), id, name);
        }
        List<Commands.Granted> grants =
                commands(call).grants(new Statement.ShowGrants(on == null ? "TO" : "ON", target)).stream()
                        .sorted(Comparator.comparing(GrantRoutes::key))
                        .toList();
        return Reply.ok(call.paging().of(grants, GrantRoutes::key, GrantRoutes::json));
    }

    private Reply change(ApiCall call, boolean revoke) {
        JsonFields body = call.body("privilege", "on", "future", "to");
        String privilege = body.text("privilege");
        if (!privilege.matches("[A-Za-z_ ]{1,40}")) {
            throw ApiCall.usage("privilege is none that Firth knows", "Name one such as select");
        }
        Statement.Target on = target(call, body.object("on"), ANY);
        ObjectType future = body.has("future") ? Words.parse("future", body.text("future"), FUTURE) : null;
        if (future != null && on.type() != ObjectType.DATABASE && on.type() != ObjectType.SCHEMA) {
            throw ApiCall.usage("Only a database or a schema has future objects", "Leave future out");
        }
        Statement.Target to = target(call, body.object("to"), GRANTEES);
        return Reply.ok(Json.object("warnings", commands(call).run(Command.grant(revoke, privilege, on, future, to))));
    }

    private Statement.Target target(ApiCall call, JsonFields object, List<ObjectType> types) {
        ObjectType type = Words.parse("type", object.only("type", "id", "name").text("type"), types);
        return target(call, type, object.optionalText("id"), object.optionalText("name"));
    }

    /** The id counts where both are given, as they are in an item of the list. */
    private Statement.Target target(ApiCall call, ObjectType type, @Nullable String id, @Nullable String name) {
        if (id != null) {
            return commands(call).target(type, id);
        } else if (name == null) {
            throw ApiCall.usage("The " + Words.of(type) + " has neither an id nor a name", "Give one");
        }
        return named(type, name);
    }

    private Commands commands(ApiCall call) {
        return catalog.commands(call.principal(), call.source());
    }

    private static String key(Commands.Granted grant) {
        return String.join(
                "\0",
                grant.on().name(),
                grant.on().id(),
                grant.to().name(),
                grant.to().id(),
                grant.privilege(),
                String.valueOf(grant.future()));
    }

    private static Map<String, ?> json(Commands.Granted grant) {
        Commands.Named on = grant.on();
        ObjectType future = grant.future();
        return Json.object(
                "privilege", grant.privilege().toLowerCase(Locale.ROOT).replace(' ', '_'),
                "on", Json.object("type", Words.of(on.type()), "id", on.id(), "name", on.name()),
                "future", future == null ? null : Words.of(future),
                "to",
                        Json.object(
                                "type",
                                Words.of(grant.to().type()),
                                "name",
                                grant.to().name()));
    }
}
