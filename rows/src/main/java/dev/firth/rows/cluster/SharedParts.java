package dev.firth.rows.cluster;

import dev.firth.formats.Fingerprint;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.filter.Filters;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a pinned source, as every machine can list them again, in the same order.
 *
 * @param pruned whether statistics are trusted, as in {@link Filters#pruned}
 * @param digest of the source's pin, its definition and the driver's list
 */
public record SharedParts(
        UUID id,
        Recipe table,
        List<Column> wanted,
        @Nullable Condition filter,
        boolean pruned,
        String digest) {
    private static final Set<ErrorCode> ABSENT = EnumSet.of(
            ErrorCode.NOT_A_TABLE, ErrorCode.NOT_A_DELTA_TABLE, ErrorCode.NOT_FOUND, ErrorCode.INVALID_LOCATION);

    /** The driver's own parts, in the order of all machines, and what it sends. */
    public record Listing(SharedParts shared, List<Part> parts) {
        public List<Share> shares(int tasks) {
            return Share.of(IntStream.range(0, parts.size()).boxed().toList(), tasks);
        }
    }

    /** Null where only the driver can read the source: see {@link Tables#recipe}. */
    public static @Nullable Listing list(
            Tables tables, Source source, List<Column> wanted, @Nullable Condition filter, boolean pruned) {
        Recipe table = tables.recipe(source);
        List<Map.Entry<String, Part>> parts = table == null ? null : labelled(source, wanted, filter, pruned);
        return table == null || parts == null
                ? null
                : new Listing(
                        new SharedParts(UUID.randomUUID(), table, wanted, filter, pruned, digest(source, parts)),
                        parts.stream().map(Map.Entry::getValue).toList());
    }

    /** On an executor, which opens it once. Its warnings are those of all this executor's reads. */
    public Source source(Attempt attempt) {
        return attempt.once(table, () -> {
            try {
                return table.open(attempt);
            } catch (FirthException e) {
                throw table.location().isLocal() && ABSENT.contains(e.code())
                        ? ClusterErrors.notShared(table.location())
                        : e;
            }
        });
    }

    /** On an executor. It refuses unless they are those of the driver. */
    public List<Part> parts(Attempt attempt) {
        return attempt.once(id, () -> parts(source(attempt)));
    }

    /** The same of a source that the caller has opened from {@link #table}, as with a taker of bad rows. */
    public List<Part> parts(Source source) {
        List<Map.Entry<String, Part>> parts = labelled(source, wanted, filter, pruned);
        if (parts == null || !digest(source, parts).equals(digest)) {
            throw ClusterErrors.otherParts(table.location());
        }
        return parts.stream().map(Map.Entry::getValue).toList();
    }

    private static @Nullable List<Map.Entry<String, Part>> labelled(
            Source source, List<Column> wanted, @Nullable Condition filter, boolean pruned) {
        List<Map.Entry<String, Part>> parts = new ArrayList<>();
        for (Part part : pruned ? Filters.pruned(source, wanted, filter) : Filters.parts(source, wanted, filter)) {
            String label = part.label();
            if (label == null) {
                return null;
            }
            parts.add(Map.entry(label, part));
        }
        parts.sort(Map.Entry.comparingByKey());
        return parts;
    }

    private static String digest(Source source, List<Map.Entry<String, Part>> parts) {
        String digest = Fingerprint.of(source.pin() + " " + source.definition());
        for (Map.Entry<String, Part> part : parts) {
            digest = Fingerprint.of(digest + part.getKey());
        }
        return digest;
    }
}
