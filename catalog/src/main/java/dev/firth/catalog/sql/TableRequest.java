package dev.firth.catalog.sql;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mirror or a link that is asked for by values.
 *
 * @param namespace of at least one level
 * @param options as {@link Command#create} takes them
 * @param format {@code DELTA} or {@code ICEBERG}, in place of an option that names an integration with files alone
 */
public record TableRequest(
        String database,
        List<String> namespace,
        String name,
        Map<String, ?> options,
        @Nullable String format) {
    public Statement.Target target() {
        return Command.target(
                ObjectType.TABLE,
                Stream.of(List.of(database), namespace, List.of(name))
                        .flatMap(List::stream)
                        .toList());
    }

    /** Of the first levels of its namespace. */
    public Statement.Target schema(int levels) {
        return Command.target(
                ObjectType.SCHEMA,
                Stream.concat(Stream.of(database), namespace.stream().limit(levels))
                        .toList());
    }

    /** With an integration, unless that is null. */
    public Command create(@Nullable String integration) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(options);
        if (integration != null) {
            all.put("catalog", integration);
        }
        return Command.create(target(), all);
    }

    @Override
    public String toString() {
        return target().toString();
    }
}
