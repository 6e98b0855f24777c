package dev.firth.server.api;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Constants as the API spells them: by their names, in lower case. */
final class Words {
    private Words() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static List<String> of(Collection<? extends Enum<?>> constants) {
        return constants.stream().map(Words::of).toList();
    }

    /** {@code what} names the word in a refusal. */
    static <E extends Enum<E>> E parse(String what, String word, List<E> allowed) {
        return allowed.stream()
                .filter(constant -> of(constant).equals(word))
                .findFirst()
                .orElseThrow(() -> ApiCall.unknown(what, word, of(allowed)));
    }
}
