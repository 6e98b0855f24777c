package dev.firth.catalog.sql;

import dev.firth.query.Modification;
import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One parsed statement. */
public sealed interface Statement {
    /** An object as a statement names it, with the place for an error to point at. */
    record Target(ObjectType type, List<Name> name, Token at) {
        public Name last() {
            return name.get(name.size() - 1);
        }

        @Override
        public String toString() {
            return type.noun() + " " + Name.join(name);
        }
    }

    record Create(Target target, boolean replace, boolean ifAbsent, Options options) implements Statement {}

    record Alter(Target target, boolean ifExists, Change change) implements Statement {}

    /** {@code mode} is {@code CASCADE}, {@code RESTRICT}, {@code PURGE} or empty. */
    record Drop(Target target, boolean ifExists, String mode) implements Statement {}

    /** Without {@code in} it lists the current place, or with {@code everywhere} all databases. */
    record Show(ObjectType type, @Nullable Target in, boolean everywhere, Filter filter) implements Statement {}

    record Describe(Target target) implements Statement {}

    /** {@code target} is absent for what Firth has no use for, such as a warehouse. */
    record Use(@Nullable Target target) implements Statement {}

    /** With {@code each}, the privileges go to the tables or views in {@code on}: to those there now, or to later ones. */
    record Grant(
            boolean revoke,
            List<Token> privileges,
            Target on,
            @Nullable ObjectType each,
            boolean future,
            Target to) implements Statement {}

    /** {@code relation} is {@code ON}, {@code TO}, {@code OF} or {@code FUTURE}. Without a target it shows the caller's own. */
    record ShowGrants(String relation, @Nullable Target target) implements Statement {}

    record ShowTokens(@Nullable Target user) implements Statement {}

    record ShowRefreshes(Target table, Filter filter) implements Statement {}

    record ShowAudit(Filter filter) implements Statement {}

    /** Queues a run of a mapping or a pipeline. */
    record Execute(Target job, Options options) implements Statement {}

    /** Cancels a run, or else queues it again. */
    record ControlRun(Token id, boolean cancels) implements Statement {}

    record DescribeRun(Token id) implements Statement {}

    /** The filter's pattern is for the display status. */
    record ShowRuns(@Nullable Target job, Filter filter) implements Statement {}

    record Query(List<Token> tokens) implements Statement {}

    /** One that commits to a table. */
    sealed interface Write extends Statement {
        Target target();

        default boolean ifExists() {
            return false;
        }
    }

    /** It has {@code columns} with their types, or {@code names} for those of its query, or only a query. */
    record NewTable(
            Create create,
            List<Types.NestedField> columns,
            List<String> names,
            List<Partition> partitions,
            List<Token> query)
            implements Write {
        @Override
        public Target target() {
            return create.target();
        }
    }

    /** {@code width} is that of a {@code BUCKET} or a {@code TRUNCATE}. */
    record Partition(String transform, int width, ColumnChange.Column column) {}

    record AlterColumns(Target target, boolean ifExists, List<ColumnChange> changes) implements Write {}

    record Truncate(Target target, boolean ifExists) implements Write {}

    record Modify(Target target, Modification parts) implements Write {}

    /** Which rows a {@code SHOW} keeps, by their names. */
    record Filter(
            @Nullable String like, String prefix, @Nullable Integer limit) {
        public boolean keeps(String name) {
            return name.startsWith(prefix)
                    && (like == null || matches(like.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)));
        }

        /** Steps back only to the last {@code %}, so that no pattern takes long. */
        private static boolean matches(String pattern, String text) {
            int inPattern = 0;
            int afterStar = -1;
            int retry = 0;
            for (int at = 0; at < text.length(); ) {
                char c = inPattern < pattern.length() ? pattern.charAt(inPattern) : 0;
                int width = c == '\\' && inPattern + 1 < pattern.length() ? 2 : 1;
                if (c == '%') {
                    afterStar = ++inPattern;
                    retry = at;
                } else if (c != 0 && (c == '_' || pattern.charAt(inPattern + width - 1) == text.charAt(at))) {
                    inPattern += width;
                    at++;
                } else if (afterStar < 0) {
                    return false;
                } else {
                    inPattern = afterStar;
                    at = ++retry;
                }
            }
            return pattern.substring(inPattern).chars().allMatch(c -> c == '%');
        }
    }
}
