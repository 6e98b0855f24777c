package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads parts on several threads. */
final class Scan {
    private Scan() {}

    /** Takes the batches of the part at a position. The codec is the calling thread's. */
    interface Reader {
        void read(int part, Batch batch, RowCodec codec);
    }

    private record Piece(int part, Part rows) {}

    static void run(List<Part> parts, Reader reader) {
        // Splitting makes requests on one thread, so it is done only where threads would else be idle.
        boolean few = parts.size() < 4 * Workers.count();
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            for (Part piece : few ? parts.get(i).split() : List.of(parts.get(i))) {
                pieces.add(new Piece(i, piece));
            }
        }
        Workers.run(pieces, () -> {
            RowCodec codec = new RowCodec();
            return (piece, goOn) -> piece.rows.read(batch -> {
                reader.read(piece.part, batch, codec);
                return goOn.getAsBoolean();
            });
        });
    }

    static void groups(Groups groups, BiConsumer<byte[], List<byte[]>> consumer) {
        Workers.run(groups.shares(), () -> (share, goOn) -> share.forEach(consumer));
    }
}
