package dev.firth.bridge;

import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.StatsChoice;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.WriterFeature;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a Delta table asks of its writers. Iceberg's know none of it, so a change that a rule bears on is refused. */
record WriterRules(Protocol protocol, TableDefinition definition) {

    private static final String CONSTRAINT = "delta.constraints.";

    void requireAllowed(boolean addsRows, boolean removesRows) {
        String rule = addsRows ? ruleOnRows() : null;
        if (rule != null) {
            throw ViewErrors.unhonoured(rule);
        } else if (removesRows && has(WriterFeature.APPEND_ONLY)) {
            throw ViewErrors.unsupported(
                    "removes rows, and the table has delta.appendOnly set", "Append, or unset that property");
        } else if (addsRows && removesRows && has(WriterFeature.CHANGE_DATA_FEED)) {
            // Readers of the feed work out the rows of a commit that only adds or only removes.
            throw ViewErrors.unsupported(
                    "both adds and removes rows, with no files for the table's change data feed",
                    "Delete with deletion vectors and insert in two commits, or write from the Delta side");
        }
    }

    void requireVectors() {
        if (!has(WriterFeature.DELETION_VECTORS)) {
            throw ViewErrors.unsupported(
                    "has deletion vectors, and the table has " + WriterFeature.DELETION_VECTORS.property() + " off",
                    "Set write.delete.mode, write.update.mode and write.merge.mode to copy-on-write");
        }
    }

    /** Something that names columns in text, and so would break if one were renamed, retyped or dropped. */
    @Nullable
    String namingColumns() {
        if (WriterFeature.CLUSTERING.isIn(protocol)) {
            return "its clustering";
        }
        return definition.property(StatsChoice.COLUMNS).isEmpty() ? expression() : "its " + StatsChoice.COLUMNS;
    }

    boolean has(WriterFeature feature) {
        return feature.isOn(protocol, definition);
    }

    private @Nullable String ruleOnRows() {
        return first(Stream.of(
                expression(),
                columnWith("delta.identity.start", "the identity column "),
                columnWith("CURRENT_DEFAULT", "the default of "),
                columnWith(SchemaNode.DECLARED_TYPE, "the length limit of "),
                first(nodes().filter(node -> node.type().contains("char("))
                        .map(node -> "the length limit of " + node.name()))));
    }

    private @Nullable String expression() {
        return first(Stream.of(
                first(definition.properties().keySet().stream()
                        .filter(name -> name.toLowerCase(Locale.ROOT).startsWith(CONSTRAINT))
                        .map(name -> "the constraint " + name.substring(CONSTRAINT.length()))),
                columnWith("delta.invariants", "the invariant of "),
                columnWith("delta.generationExpression", "the generated column ")));
    }

    private @Nullable String columnWith(String key, String wording) {
        return first(nodes().filter(node -> node.metadata().containsKey(key)).map(node -> wording + node.name()));
    }

    private Stream<SchemaNode> nodes() {
        return definition.columns().stream().flatMap(SchemaNode::all);
    }

    private static @Nullable String first(Stream<@Nullable String> rules) {
        return rules.filter(Objects::nonNull).findFirst().orElse(null);
    }
}
