package dev.firth.rows.files;

import dev.firth.rows.text.WrittenText;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;

/** A text file that a sink has, as the start of a longer one. */
record EarlierText(ObjectStore store, Location file, TextStyle style) {
    private static final int PIECE = 1 << 16;
    private static final int HEAD = 16;

    /** Takes pieces of text. */
    interface Target {
        void accept(CharSequence piece) throws IOException;
    }

    /** The style with the file's own line ending, since some readers take only one kind in a file. */
    TextStyle adopted() {
        CsvStyle csv = style.csv();
        if (csv == null) {
            return style;
        }
        try (Reader in = open()) {
            boolean quoted = false;
            for (int next = in.read(); next >= 0; next = in.read()) {
                quoted ^= csv.quote().indexOf(next) == 0;
                if (!quoted && (next == '\n' || next == '\r')) {
                    return style.with(csv.endingIn(next == '\n' ? "\n" : in.read() == '\n' ? "\r\n" : "\r"));
                }
            }
            return style;
        } catch (IOException e) {
            throw unlike(e);
        }
    }

    /** Copies all up to where the next row goes. Returns whether a row comes before that place. */
    boolean copy(Target target) throws IOException {
        StringBuilder held = new StringBuilder();
        char[] buffer = new char[PIECE];
        int opening = -1;
        try (Reader in = open()) {
            for (int count = read(in, buffer); count >= 0; count = read(in, buffer)) {
                held.append(buffer, 0, count);
                opening = opening >= 0
                        ? opening
                        : held.chars()
                                .filter(c -> c > ' ' && c != '\uFEFF')
                                .findFirst()
                                .orElse(-1);
                // The end of an array and the character before it are held back, with the space around them.
                int free = Math.max(
                        0, style.csv() == null ? lastMark(held, lastMark(held, held.length())) : held.length() - 1);
                target.accept(held.substring(0, free));
                held.delete(0, free);
            }
        }
        CsvStyle csv = style.csv();
        if (csv == null && opening != (style.array() ? '[' : '{')) {
            throw FileErrors.unlike(file, "is not JSON in the layout " + (style.array() ? "array" : "lines"), null);
        } else if (style.array()) {
            int last = lastMark(held, lastMark(held, held.length()));
            target.accept(held.substring(0, last + 1));
            return last >= 0 && held.charAt(last) != '[' && held.charAt(last) != ',';
        }
        String rowEnd = csv == null ? "\n" : csv.rowEnd();
        boolean ended =
                held.isEmpty() || (csv == null ? rowEnd : csv.rowEnds()).indexOf(held.charAt(held.length() - 1)) >= 0;
        target.accept(held.append(ended ? "" : rowEnd));
        return true;
    }

    /** The place of the last character before this one that is no white space, or -1. */
    private static int lastMark(StringBuilder text, int before) {
        int at = before - 1;
        while (at >= 0 && text.charAt(at) <= ' ') {
            at--;
        }
        return Math.max(-1, at);
    }

    private Reader open() {
        InputStream stored = store.open(file, 0, ObjectStore.TO_END);
        try {
            try {
                InputStream in =
                        new BufferedInputStream(style.compression().expand(new BufferedInputStream(stored, PIECE)));
                in.mark(HEAD);
                if (!WrittenText.startsAs(in.readNBytes(HEAD), style.charset())) {
                    in.close();
                    throw new IOException("Its first bytes tell another encoding or compression");
                }
                in.reset();
                return new InputStreamReader(in, style.charset().newDecoder());
            } catch (IOException e) {
                stored.close();
                throw e;
            }
        } catch (IOException e) {
            throw unlike(e);
        }
    }

    private int read(Reader in, char[] buffer) {
        try {
            return in.read(buffer);
        } catch (IOException e) {
            throw unlike(e);
        }
    }

    private FirthException unlike(IOException cause) {
        return FileErrors.unlike(
                file, "is not " + style.charset().name() + " with the compression " + style.compression(), cause);
    }
}
