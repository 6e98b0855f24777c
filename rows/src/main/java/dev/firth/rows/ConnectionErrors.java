package dev.firth.rows;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Refusals of a connections file. They give a line and a key, and never a value or a cause that could quote one. */
final class ConnectionErrors {
    private static final String QUOTE = "put the value in single quotes";
    private static final String SHAPE =
            "Write each connection as NAME: on one line, with its type: and other settings indented below it";
    /** A secret put where a variable's name belongs seldom has this shape. */
    private static final String VARIABLE_SHAPE = "(?=.{1,64}$)[A-Z][A-Z0-9]{0,11}(_[A-Z0-9]+)*";

    /** A line, counted from 1, and the key on it if that is known and safe to name. */
    record Place(Path file, int line, String key) {
        static Place of(Path file, Optional<Mark> mark) {
            return new Place(file, mark.map(known -> known.getLine() + 1).orElse(0), "");
        }

        @Override
        public String toString() {
            return (key.isEmpty() ? "Line " : "The key " + key + " at line ") + line + " of " + file;
        }
    }

    private ConnectionErrors() {}

    static FirthException unknown(String name, Set<String> known, Path file) {
        String problem = "There is no connection " + name;
        if (known.isEmpty()) {
            return invalid(
                    problem + ": " + file + (Files.exists(file) ? " defines none" : " does not exist"),
                    "Define it in that file, or name the folder that has connections.yaml with --home or FIRTH_HOME");
        }
        return invalid(problem + " in " + file, "Use one of " + String.join(", ", known) + ", or add it there");
    }

    static FirthException badType(String name, @Nullable Place place, List<String> types) {
        return invalid(
                place == null ? "The connection " + name + " has no type" : place + " names no known type",
                "Set type to one of " + String.join(", ", types));
    }

    static FirthException badStorageSetting(FirthException refusal) {
        return invalid(refusal.getMessage(), refusal.hint());
    }

    static FirthException outsideRoot(String name, String path) {
        return new FirthException(
                ErrorCode.OUTSIDE_ROOT,
                "The path " + path + " leads outside the root of the connection " + name,
                "Give a path below the root, or use a connection with a wider root");
    }

    static FirthException unreadable(Path file, String reason) {
        return invalid(
                "Cannot read the connections in " + file + ": " + reason,
                "Make it a readable YAML file of up to 1 MiB");
    }

    static FirthException syntax(Place place, int startLine) {
        return invalid(
                place + " is not valid YAML"
                        + (startLine > 0 && startLine < place.line() ? ", in what starts at line " + startLine : ""),
                "Check the indentation, the space after each colon, and that quotes and braces are closed."
                        + " For a backslash or other punctuation, " + QUOTE);
    }

    static FirthException stray(Place place, String what, String hint) {
        return invalid(place + " has " + what + ", and the file is not valid YAML", hint);
    }

    static FirthException controlCharacter(Place place) {
        return invalid(place + " has a control character", "Remove it, and save the file as plain text in UTF-8");
    }

    static FirthException notUnicode(Place place) {
        return invalid(place + " has bytes that are not UTF-8", "Save the file as UTF-8");
    }

    static FirthException badAlias(Place place) {
        return invalid(
                place + " has an alias with no anchor above it",
                "Define the anchor first with &NAME. If the * is part of a value, " + QUOTE);
    }

    static FirthException tagged(Place place) {
        return invalid(
                place + " has a YAML tag",
                "If the ! is part of the value, " + QUOTE + ". For a variable, write {env: NAME}");
    }

    static FirthException secondDocument(Place place) {
        return invalid(place + " starts a second YAML document", "Remove the --- above it");
    }

    static FirthException notAMap(Place place) {
        return invalid(place + " has text or a list where a map belongs", SHAPE + ", and a space after each colon");
    }

    static FirthException besideWrapper(Place place) {
        return invalid(
                place + " has a key beside connections:",
                "Indent it below connections:, or start its name with x- if it is no connection");
    }

    static FirthException badKey(Place place) {
        return invalid(
                place + " has a key that is not up to 128 letters, digits, spaces and _ . - @",
                "Put a plain space after the colon, and indent with plain spaces, not no-break ones. If a value starts with {, "
                        + QUOTE);
    }

    static FirthException repeated(Place place) {
        return invalid(place + " repeats an earlier one", "Keep one");
    }

    static FirthException noValue(Place place) {
        return invalid(
                place + (place.key().isEmpty() ? " has a key with no value" : " has no value"),
                "Give it one, or '' for empty text. If it has a comma or starts with # or &, " + QUOTE);
    }

    static FirthException pasted(Place place) {
        return invalid(
                place + " has typographic quotes or an invisible character around its value",
                "Remove them. If they are part of it, " + QUOTE);
    }

    static FirthException badReference(Place place) {
        return invalid(
                place + " has a malformed reference",
                "Write {env: NAME}, {file: PATH} or ${NAME}, with nothing else inside. For a literal ${ write $${,"
                        + " and for a setting named env or file use a dotted key, such as properties.env");
    }

    static FirthException noVariable(Place place, String name) {
        return invalid(
                place + " refers to "
                        + (name.matches(VARIABLE_SHAPE) ? "the variable " + name + ", which" : "a variable that")
                        + " is empty or not set",
                "Export it. If a ${ is part of the value, write it as $${");
    }

    static FirthException unreadableReference(Place place, String reason) {
        return invalid(
                place + " refers to a file that cannot be read: " + reason,
                "Check the path. A relative one starts at " + place.file().getParent());
    }

    static FirthException tooDeep(Place place) {
        return limit(place + " is nested more than " + YamlTree.MAX_DEPTH + " deep, or holds an alias of itself");
    }

    static FirthException tooMany(Path file) {
        return limit(
                file + " has more than " + ConnectionsFile.MAX_ENTRIES + " keys and values once aliases are expanded");
    }

    private static FirthException limit(String message) {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED, message, "Write the settings out, with fewer levels and aliases");
    }

    private static FirthException invalid(String message, String hint) {
        return new FirthException(ErrorCode.INVALID_CONNECTION, message, hint);
    }
}
