package dev.firth.copy.change;

import dev.firth.copy.Increment;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.sink.Action;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of one run, with what is to be done with them. */
public interface Feed extends AutoCloseable {
    /** Rows for one action. They can be read again. */
    record Flow(Action action, Part rows) implements Part {
        public static List<Flow> appending(List<Part> parts) {
            return parts.stream().map(part -> new Flow(Action.APPEND, part)).toList();
        }

        @Override
        public void read(Predicate<Batch> consumer) {
            rows.read(consumer);
        }

        @Override
        public @Nullable String label() {
            String own = rows.label();
            return own == null ? null : own + " " + action;
        }

        @Override
        public List<Part> split() {
            return rows.split().stream()
                    .<Part>map(piece -> new Flow(action, piece))
                    .toList();
        }
    }

    /**
     * What a run asks for.
     *
     * @param wanted as batches are to have them: the source's columns, and any of {@link SystemColumns}
     * @param key positions in {@code wanted}; none where rows have no key
     * @param appends whether changes are to be added as rows, and not applied
     * @param cursor what the last run left, if there was one
     * @param place a hash of where the source is, for a watermark, whose values do not tell one table from another
     */
    record Request(
            Source source,
            List<Column> wanted,
            List<Integer> key,
            @Nullable Condition filter,
            Increment increment,
            boolean appends,
            @Nullable String cursor,
            @Nullable String place) {}

    /**
     * With a key, a row comes as {@link Action#INSERT} where it is known to be new, as {@link Action#UPSERT} or as
     * {@link Action#DELETE}, and no key comes twice unless the source has it twice. With none, it comes as {@link
     * Action#APPEND} or {@link Action#REMOVE}. Appended changes all come as {@link Action#APPEND}.
     */
    List<Flow> flows();

    /** Whether another process gets the same flows from the same request, and the cursor without reading them. */
    boolean isRepeatable();

    /** Known once all flows have been read. Equal to the request's if nothing is new. */
    @Nullable
    String cursor();

    /** Whether a sink that got every run from the first, and nothing else, now equals the filtered source. */
    boolean replicates();

    /** How the changes are found, in a sentence for the plan. */
    String describe();

    List<String> warnings();

    @Override
    void close();
}
