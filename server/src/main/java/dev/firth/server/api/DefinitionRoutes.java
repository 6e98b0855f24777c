package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Commands;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Volumes, integrations, connections and databases. */
final class DefinitionRoutes {
    static final List<ObjectType> TYPES =
            List.of(ObjectType.VOLUME, ObjectType.INTEGRATION, ObjectType.CONNECTION, ObjectType.DATABASE);

    private static final String COMMENT = "comment";

    private final Catalog catalog;

    DefinitionRoutes(Catalog catalog) {
        this.catalog = catalog;
    }

    void addTo(Routes routes) {
        for (ObjectType type : TYPES) {
            String list = "/api/" + Words.of(type) + "s";
            String one = list + "/{name}";
            routes.addList(
                    list, call -> Reply.ok(call.paging().byName(commands(call).definitions(type))));
            routes.add("POST", list, call -> create(call, type));
            routes.add("GET", one, call -> Reply.ok(commands(call).definition(named(call, type))));
            routes.add("DELETE", one, call -> {
                commands(call).run(Command.drop(named(call, type), ""));
                return Reply.NO_CONTENT;
            });
        }
    }

    /** Of the body of a {@code POST}. */
    static Statement.Target target(JsonFields body, ObjectType type) {
        return Command.target(
                type, List.of(body.only("name", COMMENT, "options").text("name")));
    }

    /** With the comment among them, as a statement has it. */
    static Map<String, ?> options(JsonFields body) {
        Map<String, @Nullable Object> options = body.object("options").copy();
        if (body.has(COMMENT) && options.put(COMMENT, body.text(COMMENT)) != null) {
            throw ApiCall.usage("The comment is given twice", "Keep one");
        }
        return options;
    }

    private Reply create(ApiCall call, ObjectType type) {
        JsonFields body = call.anyBody();
        Statement.Target target = target(body, type);
        List<String> warnings = commands(call).run(Command.create(target, options(body)));
        Map<String, @Nullable Object> made = new LinkedHashMap<>(commands(call).definition(target));
        made.put("warnings", warnings);
        return Reply.of(201, made);
    }

    private Commands commands(ApiCall call) {
        return catalog.commands(call.principal(), call.source());
    }

    private static Statement.Target named(ApiCall call, ObjectType type) {
        return Command.target(type, List.of(call.path("name")));
    }
}
