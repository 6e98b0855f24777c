package dev.firth.rows.delta;

import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.tree.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a user asked of a table's metadata tree. Each part is absent where they did not say. */
record TreeChoice(
        TreeSettings.@Nullable Mode mode,
        @Nullable Dialect dialect,
        @Nullable Boolean columnUpdates) {
    static final List<String> SETTINGS = List.of("tree", "tree-dialect", "column-updates");

    private static final List<String> LIMITS =
            List.of(TreeSettings.ROOT_FILES, TreeSettings.LEAF_FILES, TreeSettings.LOGGED_FILES);

    static TreeChoice of(Map<String, String> settings, Map<String, String> properties) {
        properties.forEach(TreeChoice::checkProperty);
        return new TreeChoice(
                choose(settings, SETTINGS.get(0), List.of(TreeSettings.Mode.values())),
                choose(settings, SETTINGS.get(1), List.of(Dialect.values())),
                choose(settings, SETTINGS.get(2), List.of(true, false)));
    }

    /** The settings of a table that is defined anew, which keeps those that it has. Null if it gets no tree. */
    @Nullable
    TreeSettings over(@Nullable Table present) {
        TreeSettings base = present != null && present.state().isTree()
                ? TreeSettings.of(present.state())
                : mode == null ? null : new TreeSettings(mode, Dialect.DELTA_RFC, false);
        if (base == null && (dialect != null || columnUpdates != null)) {
            throw DeltaSinkErrors.usage(
                    "The settings tree-dialect and column-updates are for a table with a metadata tree",
                    "Add --write tree=log or --write tree=native, or leave them out");
        }
        return base == null
                ? null
                : new TreeSettings(
                        Objects.requireNonNullElse(mode, base.mode()),
                        Objects.requireNonNullElse(dialect, base.dialect()),
                        Objects.requireNonNullElse(columnUpdates, base.columnUpdates()));
    }

    /** A load into a table that stays converts nothing. */
    void requireSame(Table present) {
        TreeSettings own = present.state().isTree() ? TreeSettings.of(present.state()) : null;
        if (!Objects.equals(own, over(present))) {
            throw DeltaSinkErrors.usage(
                    present.location() + " has " + (own == null ? "no metadata tree" : describe(own))
                            + ", and a copy sets that only on new tables",
                    "Leave the setting out, convert the table with firth tree enable, or define it anew with --mode recreate");
        }
    }

    /** Refuses a property that the tree has overruled. */
    static void requireKept(Map<String, String> asked, TableDefinition definition) {
        asked.forEach((name, value) -> {
            if (!definition.property(name).equals(value)) {
                throw DeltaSinkErrors.usage(
                        "A table with a metadata tree cannot have " + name + " set to " + value,
                        "Leave the property out");
            }
        });
    }

    static String describe(TreeSettings settings) {
        return "an experimental metadata tree (mode " + settings.mode() + ", dialect " + settings.dialect()
                + (settings.columnUpdates() ? ", with column updates)" : ")");
    }

    private static void checkProperty(String name, String value) {
        if (!name.toLowerCase(Locale.ROOT).startsWith("firth.tree.")) {
            return;
        } else if (LIMITS.stream().noneMatch(name::equalsIgnoreCase)) {
            throw DeltaSinkErrors.usage(
                    "The property " + name + " cannot be set",
                    "Use the settings " + String.join(", ", SETTINGS) + ", or the properties "
                            + String.join(", ", LIMITS));
        } else if (!value.matches(name.equalsIgnoreCase(TreeSettings.LEAF_FILES) ? "[1-9]\\d{0,5}" : "\\d{1,6}")) {
            throw DeltaSinkErrors.usage(
                    "The property " + name + " cannot be " + value, "Give a number of files below a million");
        }
    }

    private static <T> @Nullable T choose(Map<String, String> settings, String name, List<T> choices) {
        String text = settings.get(name);
        return text == null
                ? null
                : choices.stream()
                        .filter(choice -> choice.toString().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> DeltaSinkErrors.usage(
                                "The setting " + name + " cannot be " + text,
                                "Give " + choices.stream().map(Object::toString).collect(Collectors.joining(" or "))));
    }
}
