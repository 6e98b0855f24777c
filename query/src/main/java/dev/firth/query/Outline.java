package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a parsed statement reads. It refuses whatever could reach past the tables of its scope. */
final class Outline {
    private static final Set<String> QUERIES = Syntax.words("SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE");
    private static final Set<String> SOURCES =
            Syntax.words("BASE_TABLE SUBQUERY JOIN TABLE_FUNCTION EXPRESSION_LIST EMPTY PIVOT");
    private static final Set<String> TABLE_FUNCTIONS = Syntax.words("range generate_series unnest json_each json_tree");

    /** Those that tell of the engine, change it, or take SQL. With no access to files, none could do worse. */
    private static final Pattern SYSTEM_FUNCTIONS = Pattern.compile("""
            (__|pg_|duckdb_|pragma_|has_|inet_|txid_|json_serialize_|json_deserialize_|json_execute_).*
            |current_(?!date$|time$|timestamp$|localtime$|localtimestamp$).*
            |.*_description|getenv|getvariable|nextval|currval|setseed|sleep_ms|stats|version|write_log|vector_type
            |format_type|format_pg_type|map_to_pg_oid|get_block_size|in_search_path|parse_duckdb_log_message
            |user|session_user|finalize|combine""", Pattern.COMMENTS);

    private final Syntax syntax;
    private final LongToIntFunction origins;
    private final SortedMap<Integer, Reference> tables = new TreeMap<>();
    private final Map<Integer, String> headings = new HashMap<>();
    private final Set<String> quoted = new HashSet<>();

    /**
     * One mention of a table.
     *
     * @param where must hold for a row of it to matter, and is empty where nothing is known
     * @param alone whether a column without a qualifier is this table's
     */
    record Reference(int at, String alias, Node where, boolean alone) {}

    Outline(Sql sql, Node statement) {
        this.syntax = sql.syntax();
        this.origins = sql.origins(true);
        for (int at = 0; at < syntax.end(); at++) {
            if (syntax.is(at, Token.Kind.QUOTED) && (syntax.is(at + 1, "AS") || syntax.is(at + 1, "("))) {
                quoted.add(syntax.get(at).text());
            }
        }
        visit(statement, List.of());
    }

    /** In the order of the text. */
    Collection<Reference> tables() {
        return tables.values();
    }

    /** For the item of a select list that ends before this position, if it has no name of its own. */
    @Nullable
    String heading(int end) {
        return headings.get(end);
    }

    /** The parts of a column's name. None where the parser made it from more than a name. */
    List<Name> name(Node column) {
        List<Name> name = syntax.name(position(column));
        return List.of(name.get(name.size() - 1).text()).equals(column.fields().get("column_names")) ? name : List.of();
    }

    private void visit(Node node, List<Name> inherited) {
        if (node.has("cte_map")) {
            query(node, inherited);
            return;
        } else if (node.has("node") && !node.get("node").has("cte_map")) {
            throw notASelect(node);
        } else if (node.has("function_name")) {
            requireHarmless(node);
        } else if (node.text("class").equals("PARAMETER")) {
            throw refused(node, "a query takes no parameters", "Write the value");
        }
        node.children().forEach(child -> visit(child, inherited));
    }

    private void query(Node node, List<Name> inherited) {
        if (!QUERIES.contains(node.type())) {
            throw notASelect(node);
        }
        List<Name> visible = new ArrayList<>(inherited);
        for (Node entry : node.get("cte_map").list("map")) {
            visit(entry.get("value"), List.copyOf(visible));
            visible.add(defined(entry.text("key")));
        }
        node.fields().forEach((key, value) -> {
            if (key.equals("from_table")) {
                source(
                        node.get("from_table"),
                        visible,
                        node.has("sample") ? new Node(Map.of()) : node.get("where_clause"),
                        true);
            } else if (key.equals("right") && node.has("cte_name")) {
                // Only the recursive half sees the name. In the first half it is a table's.
                List<Name> recursive = new ArrayList<>(visible);
                recursive.add(defined(node.text("cte_name")));
                visit(node.get("right"), recursive);
            } else if (!key.equals("cte_map")) {
                node.list((String) key).forEach(child -> visit(child, visible));
            }
        });
        nameItems(node.list("select_list"));
    }

    private void source(Node node, List<Name> visible, Node where, boolean alone) {
        Node unknown = new Node(Map.of());
        if (!SOURCES.contains(node.type())) {
            throw notASelect(node);
        } else if (node.type().equals("BASE_TABLE")) {
            table(node, visible, node.has("sample") || node.has("column_name_alias") ? unknown : where, alone);
        } else if (node.type().equals("TABLE_FUNCTION")) {
            String name = node.get("function").text("function_name");
            if (!TABLE_FUNCTIONS.contains(name.toLowerCase(Locale.ROOT))) {
                throw refused(
                        node, "the table function " + name + " is not available", "Select from a table of the catalog");
            }
        }
        // A comparison in WHERE also drops the rows that an outer join pads with NULL for want of a skipped file.
        boolean plainJoin = node.type().equals("JOIN")
                && Set.of("REGULAR", "CROSS").contains(node.text("ref_type"))
                && Set.of("INNER", "LEFT", "RIGHT").contains(node.text("join_type"))
                && !node.has("sample");
        for (Object key : node.fields().keySet()) {
            for (Node child : node.list((String) key)) {
                if (key.equals("left") || key.equals("right") || key.equals("source")) {
                    // A row on the right that fails the join's own condition reaches no result, unless the join is
                    // RIGHT.
                    boolean byOwn = key.equals("right")
                            && where.fields().isEmpty()
                            && child.type().equals("BASE_TABLE")
                            && !node.text("join_type").equals("RIGHT");
                    source(child, visible, !plainJoin ? unknown : byOwn ? node.get("condition") : where, false);
                } else {
                    visit(child, visible);
                }
            }
        }
    }

    private void table(Node node, List<Name> visible, Node where, boolean alone) {
        int at = position(node);
        if (!syntax.isName(at)
                || node.has("at_clause")
                || !node.text("schema_name").isEmpty()
                || !syntax.get(syntax.afterName(at) - 1).text().equals(node.text("table_name"))) {
            throw refused(
                    node, "this is not the name of a table", "Select from a table of the catalog, not from a file");
        }
        List<Name> name = syntax.name(at);
        if (name.size() > 1 || visible.stream().noneMatch(defined -> same(defined, name.get(0)))) {
            // A function that repeats its argument repeats the reference, with the same meaning.
            tables.put(at, new Reference(at, node.text("alias"), where, alone));
        }
    }

    /** Whether two names are the same both to Snowflake and to DuckDB. */
    static boolean same(Name one, Name other) {
        return fold(one.text()).equals(fold(other.text())) && !Collections.disjoint(one.spellings(), other.spellings());
    }

    /** DuckDB tells no two names apart that differ only in the case of ASCII letters, even in quotes. */
    static String fold(String name) {
        char[] folded = name.toCharArray();
        for (int i = 0; i < folded.length; i++) {
            folded[i] = folded[i] < 128 ? Character.toLowerCase(folded[i]) : folded[i];
        }
        return new String(folded);
    }

    private Name defined(String name) {
        return new Name(name, quoted.contains(name));
    }

    private void nameItems(List<Node> items) {
        Map<String, String> aliases = new HashMap<>();
        for (Node item : items) {
            String alias = item.text("alias");
            String twin = alias.isEmpty() ? null : aliases.put(fold(alias), alias);
            if (twin != null && !twin.equals(alias)) {
                throw refused(item, "the names " + twin + " and " + alias + " differ only in case", "Rename one");
            } else if (alias.isEmpty() && !item.type().equals("COLUMN_REF") && !expands(item)) {
                Syntax.Span span = syntax.item(position(item));
                if (span != null) {
                    headings.put(span.end(), syntax.heading(span));
                }
            }
        }
    }

    private static boolean expands(Node item) {
        return item.type().equals("STAR")
                || (!item.has("node") && item.children().anyMatch(Outline::expands));
    }

    private void requireHarmless(Node function) {
        String name = function.text("function_name").toLowerCase(Locale.ROOT);
        if (SYSTEM_FUNCTIONS.matcher(name).matches()
                || Boolean.TRUE.equals(function.fields().get("export_state"))) {
            throw refused(
                    function,
                    "the function " + name + " is not available",
                    "A query reads tables, and nothing of the engine");
        }
    }

    private int position(Node node) {
        long offset = node.location() >= 0
                ? node.location()
                : node.all()
                        .mapToLong(Node::location)
                        .filter(known -> known >= 0)
                        .findFirst()
                        .orElse(-1);
        return origins.applyAsInt(offset);
    }

    private FirthException notASelect(Node node) {
        return refused(node, "only SELECT, WITH and VALUES may stand in a query", "Run other statements by themselves");
    }

    private FirthException refused(Node node, String problem, String hint) {
        return QueryErrors.refused(syntax.get(position(node)), problem, hint);
    }
}
