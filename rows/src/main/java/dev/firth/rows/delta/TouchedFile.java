package dev.firth.rows.delta;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileEntry;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.lake.DeltaCopies;
import dev.firth.rows.sink.KeyedMerge;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** A data file that may hold some of a load's keys, with the positions of the rows that it loses. */
final class TouchedFile implements KeyedMerge.Target {
    private final FileEntry entry;
    private final DeltaCopies reader;
    private final AddFile file;
    private final RoaringBitmap gone;
    private final RoaringBitmap updated;

    TouchedFile(DeltaShare.Held held, Table table, DeltaCopies reader) {
        this.entry = held.entry();
        this.gone = held.gone();
        this.updated = held.updated();
        this.reader = reader;
        this.file = entry.toFile(table.location(), table.state().version());
    }

    @Override
    public Part rows(List<Column> wanted) {
        return reader.part(file, wanted);
    }

    @Override
    public synchronized void delete(long position) {
        gone.add(Math.toIntExact(position));
    }

    @Override
    public synchronized void update(long position) {
        delete(position);
        updated.add((int) position);
    }

    DeltaShare.Held held() {
        return new DeltaShare.Held(entry, gone, updated);
    }

    FileEntry entry() {
        return entry;
    }

    AddFile file() {
        return file;
    }

    /** The positions of the rows that are deleted or updated. */
    RoaringBitmap gone() {
        return gone;
    }

    RoaringBitmap updated() {
        return updated;
    }
}
