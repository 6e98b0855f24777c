package dev.firth.links;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.Pages;
import dev.firth.links.spi.RemoteSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** A REST catalog's lists. The first request names no page, which asks for everything at once. */
final class RestListing {
    private static final Pattern FLAT = Pattern.compile("(?i)multi-?(part|level)|nested|single[- ]level");

    private final RestSession session;
    private final LinkErrors errors;
    private final boolean mayNest;

    /** Once a catalog has shown a nested namespace, no answer of its may pass for that of a flat one. */
    private volatile boolean nests;

    RestListing(RestSession session, RemoteSettings settings) {
        this.session = session;
        this.errors = settings.errors();
        this.mayNest = settings.flag("nested-namespaces", true);
    }

    List<Namespace> namespaces(Namespace parent) {
        if (!parent.isEmpty() && !mayNest) {
            return List.of();
        }
        String action = "list the namespaces" + (parent.isEmpty() ? "" : " in " + parent);
        RestSession.Layout layout = session.layout();
        if (Arrays.stream(parent.levels()).anyMatch(level -> level.contains(layout.separator()))) {
            throw errors.refused(action, "the name holds the catalog's separator of levels");
        }
        Map<String, String> query =
                parent.isEmpty() ? Map.of() : Map.of("parent", String.join(layout.separator(), parent.levels()));
        List<Namespace> listed = Pages.all(
                token -> {
                    Reply reply = fetch(action, layout.paths().namespaces(), query, token);
                    return token == null && !parent.isEmpty() && !nests && saysFlat(reply)
                            ? new Pages.Page<Namespace>(List.of(), null)
                            : page(action, reply, "namespaces", levels -> namespace(action, levels));
                },
                name -> name,
                errors,
                action);
        Set<Namespace> children = new LinkedHashSet<>();
        boolean strays = false;
        for (Namespace name : listed) {
            if (isBelow(name, parent)) {
                children.add(Namespace.of(Arrays.copyOf(name.levels(), parent.length() + 1)));
            } else {
                strays |= !name.equals(parent);
            }
        }
        boolean deep = listed.stream().anyMatch(name -> name.length() > 1);
        // A catalog that ignores the parent sends its whole list, in which the parent is.
        boolean whole = (listed.contains(parent) || !children.isEmpty()) && (deep || !nests);
        if (strays && !whole) {
            throw errors.failed(action, "the catalog sent namespaces that are not in it");
        } else if (deep) {
            nests = true;
        }
        return List.copyOf(children);
    }

    List<Remote.Listed> tables(Namespace namespace, String path) {
        String action = "list the tables in " + namespace;
        List<TableIdentifier> listed = Pages.all(
                token -> page(action, fetch(action, path, Map.of(), token), "identifiers", item -> table(action, item)),
                name -> name,
                errors,
                action);
        List<Remote.Listed> tables = new ArrayList<>();
        for (TableIdentifier name : listed) {
            if (name.namespace().equals(namespace)) {
                tables.add(new Remote.Listed(name, null));
            } else if (!isBelow(name.namespace(), namespace)) {
                throw errors.failed(action, "the catalog sent the table " + name + ", which is not in it");
            }
        }
        return tables;
    }

    private Reply fetch(String action, String path, Map<String, String> query, @Nullable String token) {
        Reply reply = session.read(
                action, path, token == null ? query : RESTUtil.merge(query, Map.of("pageToken", token)), Map.of());
        if (token != null && !reply.succeeded()) {
            throw errors.failed(action, "a later page failed: " + reply.describe());
        }
        return reply;
    }

    private <T> Pages.Page<T> page(String action, Reply reply, String field, Function<Object, T> item) {
        Map<?, ?> fields = session.require(action, reply).fields();
        if (!(fields.get(field) instanceof List<?> items)) {
            throw errors.failed(action, "the reply holds no list of " + field);
        }
        Object next = fields.get("next-page-token");
        return new Pages.Page<>(items.stream().<T>map(item).toList(), next == null ? null : next.toString());
    }

    private TableIdentifier table(String action, @Nullable Object item) {
        if (item instanceof Map<?, ?> fields && fields.get("name") instanceof String name && !name.isEmpty()) {
            return TableIdentifier.of(namespace(action, fields.get("namespace")), name);
        }
        throw errors.failed(action, "the reply holds a table without a name");
    }

    private Namespace namespace(String action, @Nullable Object item) {
        if (item instanceof List<?> levels
                && levels.stream().allMatch(level -> level instanceof String text && text.indexOf(0) < 0)) {
            return Namespace.of(levels.stream().map(String::valueOf).toArray(String[]::new));
        }
        throw errors.failed(action, "the reply holds a namespace that is no list of names");
    }

    private static boolean saysFlat(Reply reply) {
        return Set.of(400, 406, 501).contains(reply.status())
                && FLAT.matcher(reply.describe()).find();
    }

    private static boolean isBelow(Namespace name, Namespace parent) {
        return name.length() > parent.length()
                && Arrays.equals(name.levels(), 0, parent.length(), parent.levels(), 0, parent.length());
    }
}
