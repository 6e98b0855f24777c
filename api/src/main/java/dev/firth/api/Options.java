package dev.firth.api;

import dev.firth.copy.GivenSettings;
import dev.firth.storage.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;

/**
 * The options of one call: the command's long flags without their dashes, with values as they would be typed. The call
 * refuses a name or a value that it does not take, before it writes anything.
 */
public final class Options {
    /** The one that all three calls take. */
    static final String PARTITION_ZONE = "partition-zone";

    private final Map<String, List<String>> values = new LinkedHashMap<>();
    private final LongConsumer progress;

    private Options(Builder builder) {
        builder.values.forEach((name, given) -> values.put(name, List.copyOf(given)));
        progress = builder.progress;
    }

    /** Returns the defaults. */
    public static Options none() {
        return builder().build();
    }

    /** Returns a builder with no option. */
    public static Builder builder() {
        return new Builder();
    }

    LongConsumer progress() {
        return progress;
    }

    GivenSettings<String> checked(String call, List<String> known) {
        for (String name : values.keySet()) {
            if (!known.contains(name) && !name.equals(PARTITION_ZONE)) {
                // What follows an equals sign may be a secret.
                throw new FirthException(
                        ErrorCode.USAGE,
                        call + " has no option '" + name.replaceFirst("(?s)=.*", "=...") + "'",
                        "Use one of " + String.join(", ", known) + ", " + PARTITION_ZONE);
            }
        }
        return new GivenSettings<>(values);
    }

    /** Collects options. Not for use by several threads. */
    public static final class Builder {
        private final Map<String, List<String>> values = new LinkedHashMap<>();
        private LongConsumer progress = count -> {};

        private Builder() {}

        /** Gives a flag with a value, as {@code add("key", "id")} does {@code --key id}. Add it again to repeat it. */
        public Builder add(String name, String value) {
            Objects.requireNonNull(value, "value");
            values.computeIfAbsent(Objects.requireNonNull(name, "name"), unused -> new ArrayList<>())
                    .add(value);
            return this;
        }

        /** Turns a switch on or off, as {@code set("mend", true)} does {@code --mend}, and false {@code --no-mend}. */
        public Builder set(String name, boolean on) {
            values.remove(name);
            return add(name, Boolean.toString(on));
        }

        /**
         * Tells the listener how far the call has come: in files for a sync, and otherwise in rows. It is called from
         * several threads, and should be quick and not throw.
         */
        public Builder onProgress(LongConsumer listener) {
            progress = Objects.requireNonNull(listener, "listener");
            return this;
        }

        /** Returns the options so far, which later changes of this builder leave as they are. */
        public Options build() {
            return new Options(this);
        }
    }
}
