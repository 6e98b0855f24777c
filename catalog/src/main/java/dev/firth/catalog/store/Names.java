package dev.firth.catalog.store;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;

/** The names that an entry may have. */
public final class Names {
    private static final int LONGEST = 255;

    private Names() {}

    public static String valid(String name) {
        if (name.isEmpty() || name.length() > LONGEST) {
            throw refusal(name.isEmpty() ? "is empty" : "is too long");
        } else if (name.codePoints()
                .anyMatch(point -> Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE)) {
            throw refusal("holds a control character, or half a surrogate pair");
        }
        return name;
    }

    public static FirthException refusal(String problem) {
        return new FirthException(
                ErrorCode.USAGE, "A name " + problem, "Use up to " + LONGEST + " characters, and no control character");
    }
}
