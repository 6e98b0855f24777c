package dev.firth.copy.pipeline;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** All that is wrong with a pipeline's files, to be told at once. */
public final class Problems {
    private static final int MOST_SHOWN = 200;

    private final Set<String> found = new LinkedHashSet<>();

    public static FirthException refusal(String message, String hint) {
        return new FirthException(ErrorCode.INVALID_PIPELINE, message, hint);
    }

    public void add(Node at, String problem) {
        found.add(at.place() + ": " + problem);
    }

    public void addAll(List<String> problems) {
        found.addAll(problems);
    }

    public List<String> list() {
        return List.copyOf(found);
    }

    /** Throws if there is any. Each has a line of the message. */
    public void raise(String hint) {
        if (found.size() == 1) {
            throw refusal(found.iterator().next(), hint);
        } else if (!found.isEmpty()) {
            String shown = found.stream().limit(MOST_SHOWN).collect(Collectors.joining("\n  "));
            String more = found.size() > MOST_SHOWN ? "\n  and " + (found.size() - MOST_SHOWN) + " more" : "";
            throw refusal("There are " + found.size() + " problems:\n  " + shown + more, hint);
        }
    }
}
