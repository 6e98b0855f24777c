package dev.firth.rows;

import dev.firth.rows.ConnectionErrors.Place;
import dev.firth.storage.FirthException;
import dev.firth.storage.SettingsText;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Parses a file of settings into nodes, whose scalars are the text that was typed. The parser's exceptions quote the
 * file, so nothing of them is kept but the line.
 */
public final class YamlTree {
    public static final int MAX_DEPTH = 16;
    /** Stands for bytes of an old code page. They do no harm in a comment, and are refused in a key or a value. */
    public static final char UNDECODED = '\uFFFD';

    private static final String BLANK = "[\\p{Z}\\u200B\\uFEFF]";
    private static final Pattern PASTED = Pattern.compile("(?s)[“„‘].*[”“’]|" + BLANK + ".*|.*" + BLANK);

    private YamlTree() {}

    /** Null for a file that holds nothing but comments. */
    public static @Nullable Node parse(Path file) {
        return parse(file, text(file, reason -> ConnectionErrors.unreadable(file, reason)));
    }

    /** The same for a text. The file only names it in errors. */
    public static @Nullable Node parse(Path file, String text) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                // Refused later, where the line is known.
                .setAllowNonScalarKeys(true)
                // ConnectionsFile limits what aliases expand to, which is what costs.
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                // With a smaller buffer, the time to scan a long scalar grows with its square.
                .setBufferSize(text.length() + 1)
                .build();
        try {
            checkEvents(file, new Parse(settings).parseString(text));
            return onlyDocument(file, new Compose(settings).composeAllFromString(text));
        } catch (ComposerException e) {
            throw ConnectionErrors.badAlias(Place.of(file, e.getProblemMark()));
        } catch (MarkedYamlEngineException e) {
            throw explain(text, Place.of(file, e.getProblemMark()), Place.of(file, e.getContextMark()));
        } catch (ReaderException e) {
            int position = Math.max(0, text.indexOf(e.getCodePoint()));
            throw ConnectionErrors.controlCharacter(new Place(
                    file, (int) text.substring(0, position + 1).lines().count(), ""));
        } catch (YamlEngineException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw ConnectionErrors.unreadable(file, "it is not YAML 1.2");
        }
    }

    /** A small file's text, without its byte order mark. */
    public static String text(Path file, Function<String, FirthException> refusal) {
        byte[] bytes = SettingsText.read(file, refusal);
        return new String(bytes, SettingsText.charset(bytes)).replaceFirst("^\uFEFF+", "");
    }

    /** Whether a text has typographic quotes or an invisible character around it, as one from a document may. */
    public static boolean isPasted(String text) {
        return PASTED.matcher(text).matches();
    }

    public static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().isEmpty();
    }

    /** The parser often stops a line after the slip, so the usual ones are looked for around both of its marks. */
    private static FirthException explain(String text, Place problem, Place start) {
        List<String> lines = text.lines().toList();
        for (int number : new int[] {problem.line(), start.line(), problem.line() - 1}) {
            String line = number >= 1 && number <= lines.size() ? lines.get(number - 1) : "";
            Place place = new Place(problem.file(), number, "");
            if (line.startsWith("```")) {
                return ConnectionErrors.stray(place, "a Markdown fence", "Remove the lines of backticks");
            } else if (line.contains("\t")) {
                return ConnectionErrors.stray(place, "a tab", "Indent and separate with spaces");
            } else if (line.contains("\u00A0")) {
                return ConnectionErrors.stray(place, "a no-break space", "Type the line's spaces again");
            }
        }
        return ConnectionErrors.syntax(problem, start.line());
    }

    /** The composer recurses, so depth is checked before it runs. A tag is most likely a password's first word. */
    private static void checkEvents(Path file, Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw ConnectionErrors.tooDeep(Place.of(file, event.getStartMark()));
            } else if (event instanceof ScalarEvent scalar
                    && !scalar.getTag().orElse(Tag.STR.getValue()).equals(Tag.STR.getValue())) {
                throw ConnectionErrors.tagged(Place.of(file, event.getStartMark()));
            }
        }
    }

    private static @Nullable Node onlyDocument(Path file, Iterable<Node> documents) {
        Node only = null;
        for (Node document : documents) {
            if (!isEmpty(document)) {
                if (only != null) {
                    throw ConnectionErrors.secondDocument(Place.of(file, document.getStartMark()));
                }
                only = document;
            }
        }
        return only;
    }
}
