package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Surveys a CSV file as bytes, in pieces on several threads or machines.
 *
 * <p>Only the rows before a byte can tell whether it is inside quotes. So each piece guesses where its first row starts,
 * and counts only if the piece before it ends just there. One that guessed wrong, failed or has a new warning is
 * surveyed again from the true start, now that its lines are known. The first error is therefore the file's first.
 */
final class CsvPieces {
    private final CsvBytes.Table table;
    private final TextOptions options;
    private final Notes notes;
    private final Tally total;
    private final CsvRules.State afterHead;
    private Cut reached;

    private record Piece(Cut start, Cut end, Tally.Counts tally, Map<String, String> notes) {}

    /** A piece as it was surveyed from a guess, unless that failed. */
    private record Guess(@Nullable Piece piece) {}

    /** The first piece stays, since it shows the state from which the others most likely start. */
    private record Guessing(
            TextInput.Detached input,
            CsvLayout layout,
            List<String> names,
            int width,
            int bufferBytes,
            Cut from,
            boolean seeks,
            long stop)
            implements Errand<Guess> {
        @Override
        public Guess run(ObjectStore store, TextOptions options) {
            CsvBytes.Table table = new CsvBytes.Table(input.in(store), layout, names, width, bufferBytes);
            try {
                return new Guess(survey(table, options, from, seeks, stop));
            } catch (IOException | FirthException e) {
                // If the fault is real, it is met again from the true start.
                return new Guess(null);
            }
        }

        @Override
        public boolean travels() {
            return seeks;
        }
    }

    /** The head has given its first row. */
    CsvPieces(CsvBytes.Table table, CsvRecords head, TextOptions options, Notes notes) throws IOException {
        this.table = table;
        this.options = options;
        this.notes = notes;
        this.total = new Tally(table.names(), options);
        this.afterHead = head.rules().state();
        try (CsvBytes bytes = open(table, options, new Cut(0, 1, head.firstState()), notes)) {
            bytes.skipToLine(head.firstLine());
            this.reached = bytes.cut();
        }
    }

    /** Whether the bytes can be scanned at all. Rows that are skipped by their place need the file as a whole. */
    static boolean suit(TextInput input, CsvLayout layout, TextOptions options) {
        return input.charset().equals(UTF_8)
                && ByteFields.suits(layout.dialect())
                && !options.is(Option.UNITS_ROW, "skip")
                && !options.is(Option.TOTALS_ROW, "skip");
    }

    Tally survey(long size, Tuning tuning) throws IOException {
        Cut top = reached;
        long length = tuning.pieceBytes();
        int count = table.input().packed() ? 1 : (int) Math.max(1, (size - top.offset() + length - 1) / length);
        IntToLongFunction stop = index -> index == count - 1 ? Cut.END : top.offset() + (index + 1) * length;
        boolean guesses = count > 1 && (tuning.threads() > 1 || tuning.crew() != null);
        try (Errand.Results<Guess> ahead = tuning.run(table.input().store(), options, count, index -> {
            long from = index == 0 ? top.offset() : stop.applyAsLong(index - 1) - 1;
            Cut start = new Cut(from, 1, index == 0 ? top.state() : likelyState());
            return new Guessing(
                    table.input().detached(),
                    table.layout(),
                    table.names(),
                    table.width(),
                    table.bufferBytes(),
                    start,
                    index > 0,
                    stop.applyAsLong(index));
        })) {
            for (int index = 0; index < count; index++) {
                Piece guessed = guesses ? ahead.next().piece() : null;
                if (guessed != null && joins(guessed)) {
                    append(guessed);
                } else if (reached.offset() < stop.applyAsLong(index)) {
                    append(survey(table, options, reached, false, stop.applyAsLong(index)));
                }
            }
        }
        return total;
    }

    /** After the survey: at the end of the file. */
    CsvRules.State state() {
        return reached.state();
    }

    private CsvRules.State likelyState() {
        return total.rows() == 0 ? afterHead : reached.state();
    }

    private boolean joins(Piece piece) {
        return piece.start().offset() == reached.offset()
                && piece.start().state().equals(reached.state())
                && piece.end().state().firstBareRow() == reached.state().firstBareRow()
                && notes.coversTopicsOf(piece.notes());
    }

    private void append(Piece piece) {
        long lines = reached.line() - piece.start().line();
        if (piece.end().offset() > reached.offset()) {
            total.append(reached, piece.tally(), lines, false);
        }
        notes.addAll(piece.notes());
        reached = new Cut(
                piece.end().offset(), piece.end().line() + lines, piece.end().state());
    }

    private static Piece survey(CsvBytes.Table table, TextOptions options, Cut from, boolean seeks, long stop)
            throws IOException {
        Notes own = new Notes();
        Tally tally = new Tally(table.names(), options);
        try (CsvBytes bytes = open(table, options, from, own)) {
            if (seeks) {
                bytes.guessRowStart();
            }
            Cut start = bytes.cut();
            CsvBlock block = bytes.block();
            NullMarkers markers = new NullMarkers(options);
            List<ByteProfiler> profilers = new ArrayList<>();
            for (int column = 0; column < bytes.columns(); column++) {
                profilers.add(new ByteProfiler(
                        block, column, tally, markers, table.input().file()));
            }
            while (bytes.next(stop)) {
                if (block.size > 0) {
                    profilers.forEach(ByteProfiler::add);
                    Tally.Edge first = tally.rows() == 0 ? block.edge(0, bytes.columns()) : tally.first();
                    tally.addRows(block.size, first, block.edge(block.size - 1, bytes.columns()));
                }
            }
            return new Piece(start, bytes.cut(), tally.counts(), own.snapshot());
        }
    }

    private static CsvBytes open(CsvBytes.Table table, TextOptions options, Cut from, Notes warnings)
            throws IOException {
        return new CsvBytes(table, from, Cut.END, options, warnings, CsvBytes.Purpose.SURVEY);
    }
}
