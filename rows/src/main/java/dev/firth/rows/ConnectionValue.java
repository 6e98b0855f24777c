package dev.firth.rows;

import dev.firth.rows.ConnectionErrors.Place;
import dev.firth.storage.Secret;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A setting as the file has it, before any variable or other file is read. */
record ConnectionValue(Form form, Secret text, Place place) {
    /** {@code $$} before a brace, then a whole reference, then any other start of one. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][A-Za-z0-9_]*)}|\\$\\{");

    /** How the value was written. */
    enum Form {
        UNQUOTED,
        QUOTED,
        VARIABLE,
        FILE
    }

    String resolve(Map<String, String> environment) {
        String typed = text.reveal();
        if (typed.indexOf(YamlTree.UNDECODED) >= 0) {
            throw ConnectionErrors.notUnicode(place);
        } else if (form == Form.UNQUOTED && typed.isEmpty()) {
            throw ConnectionErrors.noValue(place);
        } else if (form == Form.UNQUOTED && YamlTree.isPasted(typed)) {
            throw ConnectionErrors.pasted(place);
        }
        return switch (form) {
            case UNQUOTED, QUOTED -> expand(typed, environment);
            case VARIABLE -> variable(typed, environment);
            case FILE -> content(path(expand(typed, environment), environment));
        };
    }

    /** A local path, taken from the folder of the connections file, or with {@code ~/} from the user's home. */
    Path path(String name, Map<String, String> environment) {
        try {
            return name.equals("~") || name.startsWith("~/")
                    ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), name.substring(1))
                    : place.file().resolveSibling(name);
        } catch (InvalidPathException e) {
            throw ConnectionErrors.unreadableReference(place, "its name is no path");
        }
    }

    private String expand(String typed, Map<String, String> environment) {
        return REFERENCE.matcher(typed).replaceAll(match -> {
            if (match.group().equals("${")) {
                throw ConnectionErrors.badReference(place);
            }
            return Matcher.quoteReplacement(match.group(1) == null ? "${" : variable(match.group(1), environment));
        });
    }

    /** An empty variable is refused too: that is how build servers pass a secret that they do not have. */
    private String variable(String name, Map<String, String> environment) {
        String value = environment.getOrDefault(name, "");
        if (value.isEmpty()) {
            throw ConnectionErrors.noVariable(place, name);
        }
        return value;
    }

    private String content(Path file) {
        String content = YamlTree.text(file, reason -> ConnectionErrors.unreadableReference(place, reason));
        int end = content.length();
        while (end > 0 && (content.charAt(end - 1) == '\n' || content.charAt(end - 1) == '\r')) {
            end--;
        }
        if (end == 0 || content.indexOf(YamlTree.UNDECODED) >= 0) {
            throw ConnectionErrors.unreadableReference(place, end == 0 ? "it is empty" : "it is not UTF-8 or UTF-16");
        }
        return content.substring(0, end);
    }
}
