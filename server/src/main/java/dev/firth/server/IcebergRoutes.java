package dev.firth.server;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Database;
import dev.firth.catalog.Relations;
import dev.firth.formats.Json;
import dev.firth.server.http.Call;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.jspecify.annotations.Nullable;

/** Iceberg's REST protocol. The prefix in its paths is a database. */
final class IcebergRoutes {
    private static final String CONFIG = "/iceberg/v1/config";

    private final Catalog catalog;
    private final List<Route> routes = new ArrayList<>();

    private record Route(Endpoint endpoint, String template, Function<Target, Reply> handler) {}

    IcebergRoutes(Catalog catalog) {
        this.catalog = catalog;
        add(Endpoint.V1_LOAD_TABLE, TableRoutes::load);
        add(Endpoint.V1_TABLE_CREDENTIALS, TableRoutes::credentials);
        add(Endpoint.V1_TABLE_EXISTS, TableRoutes::exists);
        add(Endpoint.V1_CREATE_TABLE, TableRoutes::create);
        add(Endpoint.V1_UPDATE_TABLE, TableRoutes::commit);
        add(Endpoint.V1_COMMIT_TRANSACTION, TableRoutes::commitAll);
        add(Endpoint.V1_DELETE_TABLE, TableRoutes::drop);
        add(Endpoint.V1_SUBMIT_TABLE_SCAN_PLAN, PlanRoutes::submit);
        add(Endpoint.V1_FETCH_TABLE_SCAN_PLAN, PlanRoutes::result);
        add(Endpoint.V1_CANCEL_TABLE_SCAN_PLAN, PlanRoutes::cancel);
        add(Endpoint.V1_FETCH_TABLE_SCAN_PLAN_TASKS, PlanRoutes::tasks);
        add(Endpoint.V1_REPORT_METRICS, target -> Reply.NO_CONTENT);
        listing(
                Endpoint.V1_LIST_TABLES,
                target -> list(target, relations(target).listTables(target.namespace())));
        add(Endpoint.V1_REGISTER_TABLE, TableRoutes::register);
        act(Endpoint.V1_RENAME_TABLE, target -> {
            RenameTableRequest request = target.read(RenameTableRequest.class);
            target.database().rename(request.source(), request.destination());
        });
        addNamespaces();
        addViews();
    }

    Reply handle(Call call) {
        if (call.match(CONFIG) != null && call.method().equals("GET")) {
            call.routeTo(CONFIG);
            return config(call);
        }
        boolean known = false;
        for (Route route : routes) {
            Map<String, String> names = call.match(route.template);
            known |= names != null;
            if (names != null && route.endpoint.httpMethod().equals(call.method())) {
                call.routeTo(route.template);
                return route.handler.apply(new Target(call, database(names.get("prefix"), call), names));
            }
        }
        throw known
                ? new Refusal(405, "BadRequestException", "This path does not take " + call.method())
                : new Refusal(
                        404,
                        "NotFoundException",
                        "There is no such route. GET /iceberg/v1/config lists those there are");
    }

    private void addNamespaces() {
        listing(Endpoint.V1_LIST_NAMESPACES, target -> {
            Page<Namespace> page = Page.of(
                    target.call(),
                    namespaces(target)
                            .listNamespaces(Target.namespaceOf(target.call().query("parent"))),
                    namespace -> namespace.level(namespace.length() - 1));
            return ListNamespacesResponse.builder()
                    .addAll(page.items())
                    .nextPageToken(page.next())
                    .build();
        });
        answer(
                Endpoint.V1_LOAD_NAMESPACE,
                target -> CatalogHandlers.loadNamespace(namespaces(target), target.namespace()));
        answer(
                Endpoint.V1_CREATE_NAMESPACE,
                target ->
                        CatalogHandlers.createNamespace(namespaces(target), target.read(CreateNamespaceRequest.class)));
        answer(
                Endpoint.V1_UPDATE_NAMESPACE,
                target -> CatalogHandlers.updateNamespaceProperties(
                        namespaces(target), target.namespace(), target.read(UpdateNamespacePropertiesRequest.class)));
        act(
                Endpoint.V1_NAMESPACE_EXISTS,
                target -> CatalogHandlers.namespaceExists(namespaces(target), target.namespace()));
        act(
                Endpoint.V1_DELETE_NAMESPACE,
                target -> CatalogHandlers.dropNamespace(namespaces(target), target.namespace()));
    }

    private void addViews() {
        answer(Endpoint.V1_LIST_VIEWS, target -> list(target, relations(target).listViews(target.namespace())));
        answer(Endpoint.V1_LOAD_VIEW, target -> CatalogHandlers.loadView(relations(target), target.relation()));
        answer(
                Endpoint.V1_CREATE_VIEW,
                target -> CatalogHandlers.createView(
                        relations(target), target.namespace(), target.read(CreateViewRequest.class)));
        answer(
                Endpoint.V1_UPDATE_VIEW,
                target -> CatalogHandlers.updateView(
                        relations(target), target.relation(), target.read(UpdateTableRequest.class)));
        answer(
                Endpoint.V1_REGISTER_VIEW,
                target -> CatalogHandlers.registerView(
                        relations(target), target.namespace(), target.read(RegisterViewRequest.class)));
        act(Endpoint.V1_VIEW_EXISTS, target -> CatalogHandlers.viewExists(relations(target), target.relation()));
        act(Endpoint.V1_DELETE_VIEW, target -> CatalogHandlers.dropView(relations(target), target.relation()));
        act(
                Endpoint.V1_RENAME_VIEW,
                target -> CatalogHandlers.renameView(relations(target), target.read(RenameTableRequest.class)));
    }

    private Reply config(Call call) {
        String warehouse = call.query("warehouse");
        Database database = database(warehouse == null || warehouse.isEmpty() ? Catalog.DATABASE : warehouse, call);
        return Reply.ok(Json.object(
                "defaults", Map.of(),
                "overrides", Map.of("prefix", Vending.escaped(database.name())),
                "endpoints", routes.stream().map(Route::endpoint).toList()));
    }

    private Database database(@Nullable String name, Call call) {
        Database database = name == null ? null : catalog.database(name, call.principal());
        if (database == null) {
            throw new Refusal(
                    404,
                    "NoSuchWarehouseException",
                    "Warehouse does not exist: " + name + ". Give the name of a database that you were granted");
        }
        return database;
    }

    private void add(Endpoint endpoint, Function<Target, Reply> handler) {
        routes.add(new Route(endpoint, "/iceberg" + endpoint.path(), handler));
    }

    private void answer(Endpoint endpoint, Function<Target, RESTResponse> handler) {
        add(endpoint, target -> Wire.reply(handler.apply(target)));
    }

    private void listing(Endpoint endpoint, Function<Target, RESTResponse> handler) {
        add(endpoint, target -> {
            Reply reply = Wire.reply(handler.apply(target));
            return target.database().stale() == null ? reply : reply.stale();
        });
    }

    private void act(Endpoint endpoint, Consumer<Target> handler) {
        add(endpoint, target -> {
            handler.accept(target);
            return Reply.NO_CONTENT;
        });
    }

    private static RESTResponse list(Target target, List<TableIdentifier> all) {
        Page<TableIdentifier> page = Page.of(target.call(), all, TableIdentifier::name);
        return ListTablesResponse.builder()
                .addAll(page.items())
                .nextPageToken(page.next())
                .build();
    }

    private static Relations relations(Target target) {
        return target.database().relations();
    }

    private static SupportsNamespaces namespaces(Target target) {
        return target.database().namespaces();
    }
}
