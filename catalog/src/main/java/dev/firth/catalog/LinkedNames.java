package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * How a linked database's names stand for the other catalog's, and which of those it shows. No two of them ever get the
 * same name here, so each name here leads back to one.
 */
final class LinkedNames {
    static final String MODE = "link.namespace-mode";
    static final String DELIMITER = "link.delimiter";
    static final String ALLOWED = "link.allowed";
    static final String BLOCKED = "link.blocked";
    static final String IGNORES_CASE = "link.ignores-case";

    static final String IGNORE = "IGNORE_NESTED_NAMESPACE";
    static final String FLATTEN = "FLATTEN_NESTED_NAMESPACE";
    static final String PRESERVE = "PRESERVE_NESTED_NAMESPACE";

    private final String mode;
    private final String delimiter;
    private final boolean ignoresCase;
    private final @Nullable List<String> allowed;
    private final List<String> blocked;

    LinkedNames(Entry database) {
        this.mode = database.required(MODE);
        this.delimiter = database.required(DELIMITER);
        this.ignoresCase = database.is(IGNORES_CASE);
        this.allowed = database.optional(ALLOWED) == null ? null : Entry.items(database.required(ALLOWED));
        this.blocked = Entry.items(database.body().getOrDefault(BLOCKED, "[]"));
    }

    boolean ignoresCase() {
        return ignoresCase;
    }

    /** Null unless the nesting is flattened. */
    @Nullable
    String delimiter() {
        return mode.equals(FLATTEN) ? delimiter : null;
    }

    /** Whether the namespace's tables are shown. */
    boolean shows(Namespace remote) {
        return (remote.length() == 1 || !mode.equals(IGNORE))
                && !covers(blocked, remote)
                && (allowed == null || covers(allowed, remote));
    }

    /** Whether something below it may be shown. */
    boolean leadsOn(Namespace remote) {
        return !mode.equals(IGNORE)
                && remote.length() < Tree.DEEPEST
                && !covers(blocked, remote)
                && (shows(remote)
                        || Objects.requireNonNullElse(allowed, List.<String>of()).stream()
                                .anyMatch(name -> joiners()
                                        .anyMatch(joiner -> fold(name).startsWith(joined(remote, joiner) + joiner))));
    }

    /** Whether it has a schema here: for its tables, or as the way to those of others. */
    boolean hasSchema(Namespace remote) {
        return shows(remote) || (mode.equals(PRESERVE) && leadsOn(remote));
    }

    /** Refuses a namespace that would pass for another, or whose name the store cannot hold. */
    Namespace local(Namespace remote) {
        Namespace local = mode.equals(FLATTEN) ? Namespace.of(String.join(delimiter, remote.levels())) : remote;
        Stream.of(local.levels()).forEach(Names::valid);
        if (!remote(local).equals(remote)) {
            throw new FirthException(
                    ErrorCode.ALREADY_EXISTS,
                    "The namespace " + Json.write(List.of(remote.levels())) + " has the delimiter '" + delimiter
                            + "' in its name, and so collides with "
                            + Json.write(List.of(remote(local).levels())),
                    "Rename it, or link the catalog with another NAMESPACE_FLATTEN_DELIMITER or with " + PRESERVE);
        }
        return local;
    }

    TableIdentifier local(TableIdentifier remote) {
        return TableIdentifier.of(local(remote.namespace()), Names.valid(remote.name()));
    }

    Namespace remote(Namespace local) {
        return mode.equals(FLATTEN) && local.length() == 1
                ? Namespace.of(local.level(0).split(Pattern.quote(delimiter), -1))
                : local;
    }

    TableIdentifier remote(TableIdentifier local) {
        return TableIdentifier.of(remote(local.namespace()), local.name());
    }

    /** Whether a schema of this name could be here, and show tables. */
    boolean admits(Namespace local) {
        return !local.isEmpty()
                && (local.length() == 1 || mode.equals(PRESERVE))
                && Stream.of(remote(local).levels()).noneMatch(String::isEmpty)
                && shows(remote(local));
    }

    /** A name in a list stands for a namespace and all below it. Its levels are joined by dots or by the delimiter. */
    private boolean covers(List<String> names, Namespace remote) {
        for (int length = 1; length <= remote.length(); length++) {
            Namespace above = Namespace.of(Arrays.copyOf(remote.levels(), length));
            if (names.stream()
                    .anyMatch(name ->
                            joiners().anyMatch(joiner -> joined(above, joiner).equals(fold(name))))) {
                return true;
            }
        }
        return false;
    }

    private Stream<String> joiners() {
        return Stream.of(".", delimiter);
    }

    private String joined(Namespace remote, String joiner) {
        return fold(String.join(joiner, remote.levels()));
    }

    private String fold(String name) {
        return ignoresCase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
