package dev.firth.server;

import dev.firth.catalog.Database;
import dev.firth.formats.Json;
import dev.firth.overlay.Plan;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import dev.firth.storage.Lease;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.FetchScanTasksRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Scan planning. A plan is complete in its first reply, and a large one names its next page there. Nothing is kept
 * between calls, and each one checks the caller's grant anew.
 */
final class PlanRoutes {
    private static final int PAGE_FILES = 5000;
    /** Each task may repeat the whole filter as its residual. */
    private static final int PAGE_FILTER_BYTES = 4 << 20;
    /** An ID goes into URLs, which proxies limit. */
    private static final int LONGEST_ID = 2000;
    /** The ID of a plan that is too long to be its own. */
    private static final String UNKEPT = "completed";

    private static final String NO_PLAN = "NoSuchPlanIdException";

    private final Target target;
    private final Database.Opened opened;
    private final TableMetadata table;

    private PlanRoutes(Target target) {
        this.target = target;
        this.opened = target.database().load(target.relation());
        this.table = target.database().metadata(opened);
    }

    static Reply submit(Target target) {
        PlanRoutes routes = new PlanRoutes(target);
        PlanTicket ticket = PlanTicket.of(routes.table, target.read(PlanTableScanRequest.class));
        Map<String, @Nullable Object> fields = routes.completed();
        String id = ticket.text();
        fields.put("plan-id", id.length() > LONGEST_ID ? UNKEPT : id);
        return routes.page(ticket, fields);
    }

    static Reply result(Target target) {
        PlanRoutes routes = new PlanRoutes(target);
        return routes.page(PlanTicket.parse(routes.table, planId(target), NO_PLAN), routes.completed());
    }

    /** There is nothing to free. */
    static Reply cancel(Target target) {
        PlanRoutes routes = new PlanRoutes(target);
        if (!planId(target).equals(UNKEPT)) {
            PlanTicket.parse(routes.table, planId(target), NO_PLAN);
        }
        return Reply.NO_CONTENT;
    }

    static Reply tasks(Target target) {
        PlanRoutes routes = new PlanRoutes(target);
        String task = target.read(FetchScanTasksRequest.class).planTask();
        return routes.page(PlanTicket.parse(routes.table, task, "NoSuchPlanTaskException"), Json.object());
    }

    private static String planId(Target target) {
        return Objects.requireNonNull(target.names().get("plan-id"));
    }

    private Map<String, @Nullable Object> completed() {
        Map<String, @Nullable Object> fields = Json.object("status", "completed");
        List<Lease> leases = Vending.isAsked(target.call()) ? target.database().lease(opened) : List.of();
        if (!leases.isEmpty()) {
            fields.put("storage-credentials", Vending.credentials(leases));
        }
        return fields;
    }

    /** PyIceberg takes the hex digits of a binary partition value for its bytes, and fills them into the rows. */
    private void refuseMisreading(Plan plan) {
        if (!Objects.requireNonNullElse(target.call().header("User-Agent"), "").startsWith("PyIceberg")) {
            return;
        }
        for (PartitionSpec spec : plan.specs().values()) {
            for (int source : spec.identitySourceIds()) {
                if (Types.BinaryType.get().equals(spec.schema().findType(source))) {
                    throw Refusal.badRequest("PyIceberg would misread this table's binary partition values in a plan."
                            + " Turn rest-scan-planning-enabled off for it");
                }
            }
        }
    }

    private Reply page(PlanTicket ticket, Map<String, @Nullable Object> fields) {
        int limit = Math.min(PAGE_FILES, PAGE_FILTER_BYTES / ticket.request().length());
        Plan plan = opened.overlay().plan(target.database().files(opened), table, ticket.scan(), ticket.from(), limit);
        refuseMisreading(plan);
        if (plan.next() != Plan.END) {
            fields.put("plan-tasks", List.of(ticket.at(plan.next()).text()));
        }
        return Reply.of(200, Reply.JSON, PlanJson.of(plan, fields)).with("Cache-Control", "no-store");
    }
}
