package dev.firth.rows.cluster;

import dev.firth.rows.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * What one task reads of {@link SharedParts}.
 *
 * @param parts their positions
 * @param slice of each part's pieces, it reads every {@code slices}-th from this one on
 */
public record Share(List<Integer> parts, int slice, int slices) {
    /** About so many shares, with each row in one. Parts are sliced where they are fewer than the tasks. */
    public static List<Share> of(List<Integer> parts, int tasks) {
        List<Share> shares = new ArrayList<>();
        int groups = Math.min(parts.size(), Math.max(1, tasks));
        for (int group = 0; group < groups; group++) {
            // Neighbours stay together, since they tend to be of one partition.
            List<Integer> own = List.copyOf(parts.subList(
                    (int) ((long) parts.size() * group / groups), (int) ((long) parts.size() * (group + 1) / groups)));
            int slices = Math.max(1, tasks / groups);
            for (int slice = 0; slice < slices; slice++) {
                shares.add(new Share(own, slice, slices));
            }
        }
        return shares;
    }

    /** Passes each of its pieces, with the position of the part that it is of. */
    public void forEach(List<Part> all, ObjIntConsumer<Part> pieces) {
        for (int part : parts) {
            List<Part> split = all.get(part).split();
            for (int piece = slice; piece < split.size(); piece += slices) {
                pieces.accept(split.get(piece), part);
            }
        }
    }
}
