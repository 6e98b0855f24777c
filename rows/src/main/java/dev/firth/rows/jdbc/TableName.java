package dev.firth.rows.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's name as a user wrote it: one to three parts, of which the table's own is the last. */
record TableName(String written, List<Identifier> parts) {
    private static final Pattern PART = Pattern.compile("\"((?:[^\"\\x00]++|\"\")++)\"|([^.\"\\x00]+)");

    /** One part. Without quotes, it matches in any case. */
    record Identifier(String text, boolean quoted) {
        /** The name that the engine would take it for. */
        String folded(Syntax syntax) {
            return quoted ? text : syntax.fold().apply(text);
        }

        boolean matches(String stored) {
            return quoted ? text.equals(stored) : text.equalsIgnoreCase(stored);
        }
    }

    static TableName parse(String written) {
        List<Identifier> parts = new ArrayList<>();
        Matcher part = PART.matcher(written);
        int at = 0;
        while (parts.size() < 3 && part.region(at, written.length()).lookingAt()) {
            String quoted = part.group(1);
            parts.add(new Identifier(quoted == null ? part.group(2) : quoted.replace("\"\"", "\""), quoted != null));
            if (part.end() == written.length()) {
                return new TableName(written, List.copyOf(parts));
            } else if (written.charAt(part.end()) != '.') {
                break;
            }
            at = part.end() + 1;
        }
        throw DatabaseErrors.badName(written);
    }

    Identifier table() {
        return parts.get(parts.size() - 1);
    }

    @Nullable
    Identifier schema() {
        return parts.size() < 2 ? null : parts.get(parts.size() - 2);
    }

    @Nullable
    Identifier catalog() {
        return parts.size() < 3 ? null : parts.get(0);
    }

    /**
     * Picks the table that is meant. Among several that differ in case, that is only the one which is both spelt as
     * written and what the engine would take, because a shell may have eaten the user's quotes.
     *
     * @param stored names as the database has them, each ending with the table's own
     */
    List<String> choose(List<List<String>> stored, Syntax syntax) {
        List<String> found = find(stored, syntax);
        if (found == null) {
            throw DatabaseErrors.noTable(written);
        }
        return found;
    }

    /** The same, or null if none fits. */
    @Nullable
    List<String> find(List<List<String>> stored, Syntax syntax) {
        List<List<String>> matches =
                stored.stream().filter(name -> fits(name, Identifier::matches)).toList();
        List<List<String>> chosen = matches.size() < 2
                ? matches
                : matches.stream()
                        .filter(name -> fits(
                                name,
                                (part, text) -> part.text().equals(text)
                                        && part.folded(syntax).equals(text)))
                        .toList();
        if (matches.isEmpty()) {
            return null;
        } else if (chosen.size() != 1) {
            throw DatabaseErrors.ambiguousTable(
                    written, matches.stream().map(syntax::name).toList());
        }
        return chosen.get(0);
    }

    private boolean fits(List<String> name, BiPredicate<Identifier, String> test) {
        int extra = name.size() - parts.size();
        return extra >= 0
                && IntStream.range(0, parts.size()).allMatch(i -> test.test(parts.get(i), name.get(extra + i)));
    }
}
