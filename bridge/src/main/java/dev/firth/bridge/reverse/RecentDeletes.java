package dev.firth.bridge.reverse;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The contents of the delete files that were used last, up to a number of rows. */
final class RecentDeletes<T> {
    private final Map<Deletes.Delete, T> contents = new LinkedHashMap<>(16, 0.75f, true);
    private final long limit;
    private long rows;

    RecentDeletes(long limit) {
        this.limit = limit;
    }

    synchronized T get(Deletes.Delete delete, Function<Deletes.Delete, T> reader) {
        T content = contents.get(delete);
        if (content == null) {
            for (Iterator<Deletes.Delete> oldest = contents.keySet().iterator();
                    oldest.hasNext() && rows + delete.rows() > limit;
                    oldest.remove()) {
                rows -= oldest.next().rows();
            }
            content = reader.apply(delete);
            contents.put(delete, content);
            rows += delete.rows();
        }
        return content;
    }
}
