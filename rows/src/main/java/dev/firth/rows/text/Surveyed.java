package dev.firth.rows.text;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** All that the first pass over a text source has found, by which another process opens it without reading it. */
public record Surveyed(UUID id, State state) {
    /** @param plans one for each of the files */
    record State(
            String format,
            List<ObjectInfo> files,
            List<PortablePlan> plans,
            Map<String, Profile> profiles,
            Map<String, String> notes) {}

    /** Null unless the source is text. */
    public static @Nullable Surveyed of(Source source) {
        return source instanceof TextSource text ? new Surveyed(UUID.randomUUID(), text.state()) : null;
    }

    /** With the options of the first pass. Files that have come since are not read. */
    public Source open(ObjectStore store, ReadOptions options) {
        ObjectInfo first = state.files.get(0);
        if (store.stat(first.location()) == null) {
            throw new FirthException(
                    ErrorCode.NOT_FOUND, first.location() + " is gone", "Run again once its writer has finished");
        }
        return new TextSource(store, state, new TextOptions(options.text(), options.textFlag(), options.rejects()));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Surveyed surveyed && id.equals(surveyed.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
