package dev.firth.copy;

import dev.firth.rows.Part;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.Tables;
import dev.firth.rows.files.FileSink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses a copy that would trip over what it writes. Rows that are rewritten once in their place do no harm. */
final class Overlap {
    private final Map<Location, Location> realFolders = new HashMap<>();
    private final Ends ends;
    private final CopyOptions options;

    private Overlap(Ends ends, CopyOptions options) {
        this.ends = ends;
        this.options = options;
    }

    static void check(Tables tables, Ends ends, CopyOptions options) {
        Place target = tables.place(ends.to());
        if (ends.source().pin().kind().equals("files")) {
            if (target != null) {
                new Overlap(ends, options).checkFiles(target.location().real(), shareAStore(tables, ends, target));
            }
        } else if (options.increment != null && isOneTable(tables, ends)) {
            throw endless();
        }
    }

    private static boolean isOneTable(Tables tables, Ends ends) {
        Location source = ends.folder(tables);
        Place target = tables.place(ends.to());
        if (source == null || target == null) {
            return ends.from().equals(ends.to()) || ends.sink().isReadBy(ends.source());
        }
        return source.real().equals(target.location().real()) && shareAStore(tables, ends, target);
    }

    /** Two endpoints may each have a bucket of one name. */
    private static boolean shareAStore(Tables tables, Ends ends, Place target) {
        return target.location().isLocal()
                || Objects.equals(tables.connection(ends.from()), tables.connection(ends.to()));
    }

    private void checkFiles(Location target, boolean oneStore) {
        List<Location> files = ends.source().parts(List.of()).stream()
                .map(Part::plainFile)
                .filter(Objects::nonNull)
                .map(ObjectInfo::location)
                .map(this::real)
                .toList();
        List<Location> inside =
                files.stream().filter(file -> file.isWithin(target)).toList();
        if (inside.isEmpty()) {
            return;
        } else if (inside.size() < files.size()) {
            throw CopyErrors.usage(
                    "The sink's file " + inside.get(0) + " is among the source's files, so its rows would be repeated",
                    "Write outside the source's folder, or choose the source's files with --files");
        }
        Set<Location> own = oneStore && ends.sink() instanceof FileSink sink
                ? sink.files().stream().map(this::real).collect(Collectors.toSet())
                : Set.of();
        if (inside.stream().noneMatch(own::contains)) {
            return;
        } else if (options.increment != null) {
            throw endless();
        } else if (options.verify && (Plan.start(options) != Start.KEEP || own.contains(target))) {
            throw CopyErrors.usage(
                    "The copy replaces files of its source, so a proof could not read them again",
                    "Write to another place, or leave out --verify");
        }
    }

    private Location real(Location file) {
        return realFolders.computeIfAbsent(file.parent(), Location::real).resolve(file.name());
    }

    private static FirthException endless() {
        return CopyErrors.usage(
                "The source is the sink, so each incremental run would copy again what the last one wrote",
                "Write to another place");
    }
}
