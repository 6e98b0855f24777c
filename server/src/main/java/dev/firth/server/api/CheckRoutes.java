package dev.firth.server.api;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Commands;
import dev.firth.catalog.jobs.JobCommands;
import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.formats.JsonFields;
import dev.firth.server.http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Trying a definition, within a time limit. */
final class CheckRoutes {
    private static final List<ObjectType> KINDS = Stream.concat(
                    DefinitionRoutes.TYPES.stream(),
                    Stream.of(ObjectType.TABLE, ObjectType.MAPPING, ObjectType.PIPELINE))
            .toList();

    private final Catalog catalog;
    private final TimedChecks checks = new TimedChecks(Duration.ofSeconds(30), 16);

    CheckRoutes(Catalog catalog) {
        this.catalog = catalog;
    }

    void addTo(Routes routes) {
        routes.add("POST", "/api/checks", call -> {
            JsonFields body = call.body("kind", "name", "definition");
            ObjectType kind = Words.parse("kind", body.text("kind"), KINDS);
            if (body.has("name") == body.has("definition")) {
                throw ApiCall.usage("A check takes either a definition or the name of a saved one", "Give one");
            }
            return Reply.ok(checks.run(() -> check(call, kind, body)));
        });
    }

    private Map<String, ?> check(ApiCall call, ObjectType kind, JsonFields body) {
        Commands commands = catalog.commands(call.principal(), call.source());
        JsonFields definition = body.object("definition");
        if (kind == ObjectType.MAPPING || kind == ObjectType.PIPELINE) {
            JobCommands jobs = catalog.jobs().definitions(call.principal());
            return Check.report(
                    body.has("name")
                            ? jobs.check(JobKind.of(kind), body.text("name"))
                            : jobs.check(JobKind.of(kind), definition.copy()));
        } else if (body.has("name")) {
            return Check.report(commands.check(GrantRoutes.named(kind, body.text("name"))));
        }
        return Check.report(
                kind == ObjectType.TABLE
                        ? commands.check(TableRoutes.request(definition))
                        : commands.check(
                                DefinitionRoutes.target(definition, kind), DefinitionRoutes.options(definition)));
    }
}
