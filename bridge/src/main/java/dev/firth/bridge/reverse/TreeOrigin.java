package dev.firth.bridge.reverse;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.CommitFiles;
import dev.firth.formats.delta.CommitRange;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A tree table's history as steps, one for each version. Its entries are already Delta's, and pass nearly unchanged. */
final class TreeOrigin implements Origin {
    /** The tree's own, and those that would promise what this log does not have. */
    private static final Pattern LOST_FEATURES = Pattern.compile("adaptiveMetadata.*|firth.*|catalog.*|v2Checkpoint"
            + "|checkpointProtection|changeDataFeed|deletionVectors|iceberg.*|inCommitTimestamp.*|vacuumProtocolCheck");

    private static final Pattern KEPT_PROPERTIES = Pattern.compile("(?is)delta\\.(?!checkpoint|feature\\.|inCommit"
            + "|enableChangeDataFeed|enableDeletionVectors|enableIceberg|universalFormat|min(Reader|Writer)|amt).*");

    private static final List<String> KEPT_DOMAINS = List.of("delta.rowTracking", "delta.clustering");

    /** As {@link StoredColumns#nameMapping}: some file's IDs are not known. */
    private static final String UNREAD = "unread";

    private final Context context;
    private final DeltaLog log;
    private final TableHead target;

    private LogListing listing;

    TreeOrigin(Context context, @Nullable String at) {
        this.context = context;
        this.log = new DeltaLog(context.store(), context.table());
        this.listing = log.listLatest();

        if (at != null && !at.matches("\\d{1,18}")) {
            throw ReverseErrors.noPin(context.table(), "version " + at, "a version's number");
        }
        long version = at == null ? listing.latest() : Long.parseLong(at);
        if (at != null) {
            log.snapshot(listing, version).state().requireReadable();
            listing = log.listFrom(version);
        }
        this.target = TableHead.at(context.store(), context.table(), version);
        target.state().requireReadable();
    }

    /** Each commit of a tree table has an in-commit timestamp, so most other tables are told by one line. */
    static boolean isTree(DeltaLog log) {
        LogListing listing = log.listLatest();
        long version = listing.latest();
        try {
            return (!listing.hasCommit(version)
                            || log.leadingInfo(listing, version).inCommitTimestamp() >= 0)
                    && log.snapshot(listing, version).state().isTree();
        } catch (FirthException e) {
            // A mirror may still stop before a damaged commit.
            if (e.code() == ErrorCode.CORRUPT_LOG) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public String id() {
        return target.definition().id();
    }

    @Override
    public int formatVersion() {
        return 4;
    }

    @Override
    public List<Step> stepsAfter(@Nullable Point synced) {
        long last = target.version();
        if (synced == null || synced.pin() == null) {
            return List.of(step(last));
        }
        long from = synced.pin();
        listing = log.listFrom(Math.min(from, last));
        String mark = log.fingerprint(listing, from);
        String known = synced.mark().split(" ", 2)[0];
        if (from > listing.latest() || (mark != null && !known.isEmpty() && !mark.equals(known))) {
            throw ReverseErrors.replaced(context.table(), context.root());
        } else if (from > last) {
            throw ReverseErrors.ahead(context.root(), "version " + last);
        } else if (hasMoved(synced)) {
            context.warnings().add("The table has moved since the last sync, so all files were compared");
            return List.of(step(last));
        } else if (!hasCommits(from, last)) {
            context.warnings()
                    .add("The table's commits after version " + from + " are gone, so all files were compared");
            return List.of(step(last));
        }
        return LongStream.rangeClosed(from + 1, last).mapToObj(this::step).toList();
    }

    /** The oldest commit that is left may tell its changes only beside a version that has expired. */
    private boolean hasCommits(long after, long last) {
        return LongStream.rangeClosed(after + 1, last).allMatch(listing::hasCommit)
                && (after == last || listing.hasCommit(after) || CommitFiles.read(log, listing, after + 1) != null);
    }

    /** The log names files by absolute paths, so a mark ends with the place of the table that they lie in. */
    private boolean hasMoved(Point synced) {
        return !synced.mark().endsWith(" " + context.table());
    }

    private Step step(long version) {
        long time = log.leadingInfo(listing, version).inCommitTimestamp();
        String mark = Objects.requireNonNullElse(log.fingerprint(listing, version), "") + " " + context.table();
        return new Step(
                new Point(id(), version, mark, time, 0, 0),
                time < 0 ? System.currentTimeMillis() : time,
                draft -> write(version, time, draft));
    }

    private Description write(long version, long time, Draft draft) {
        TableHead head = version == target.version() ? target : TableHead.at(context.store(), context.table(), version);
        TableState state = head.state();
        state.requireReadable();
        Point synced = draft.synced();
        CommitRange commits =
                synced != null && synced.pin() != null && !hasMoved(synced) && hasCommits(synced.pin(), version)
                        ? log.commits(listing, synced.pin() + 1, version)
                        : null;
        StoredColumns stored = commits == null ? new StoredColumns() : draft.columns();
        if (commits == null) {
            draft.loadAll();
        } else {
            draft.load(commits.actions()::containsKey);
            if (!commits.changesData()) {
                draft.keepsRows();
            }
        }
        context.<AddFile, Map.Entry<Draft.Wanted, Optional<Footer>>>pipe(
                commits == null ? head.snapshot()::forEachFile : commits::forEachAdd,
                file -> Map.entry(wanted(file, time, draft), footer(file, state)),
                read -> {
                    draft.put(read.getKey(), synced == null);
                    read.getValue().ifPresentOrElse(stored::add, () -> stored.nameMapping = UNREAD);
                    context.workers().noteTranslated(1);
                });
        draft.dropOthers();
        return describe(head, stored);
    }

    /** Vectors are copied, since a tree's may lie in Puffin files, and its cleanup does not know of this log. */
    private Draft.Wanted wanted(AddFile file, long time, Draft draft) {
        context.requireListable(file.location());
        String stats = FileEntry.of(context.table(), file).stats();
        FileEntry entry = FileEntry.of(
                        context.root(), file.location(), file.partitionValues(), file.size(), Math.max(time, 0), stats)
                .withRowIds(file.baseRowId(), file.rowCommitVersion());
        VectorDescriptor vector = file.deletes();
        if (vector == null) {
            return draft.compare(entry, 0, new RoaringBitmap());
        }
        long rows = DeleteReader.rows(entry);
        return draft.compare(
                entry,
                rows >= 0
                        ? rows
                        : ParquetFile.open(context.store(), file.location(), file.size())
                                .rowCount(),
                Draft.positions(DeletionVector.load(
                        context.store(), context.table(), vector, file.location(), file.version())));
    }

    private Optional<Footer> footer(AddFile file, TableState state) {
        if (state.mapping() != TableState.Mapping.ID) {
            return Optional.empty();
        }
        try {
            return Optional.of(ParquetFile.open(context.store(), file.location(), file.size()))
                    .filter(opened -> opened.root().hasIds())
                    .map(opened -> new Footer(opened, null));
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? ReverseErrors.gone(context.table(), e) : e;
        }
    }

    private static Description describe(TableHead head, StoredColumns stored) {
        TableDefinition definition = head.definition();
        for (String property : definition.properties().keySet()) {
            definition = KEPT_PROPERTIES.matcher(property).matches() ? definition : definition.with(property, null);
        }
        // More readers follow names than IDs.
        if (head.state().mapping() == TableState.Mapping.ID
                && stored.nameMapping == null
                && isFoundByNames(head.state().columns(), "", true, stored)) {
            definition = definition.with(TableDefinition.MAPPING_MODE, "name");
        }
        Map<String, String> domains = new HashMap<>(Map.of(StoredColumns.DOMAIN, stored.toJson()));
        for (String name : KEPT_DOMAINS) {
            String configuration = head.domain(name);
            if (configuration != null) {
                domains.put(name, configuration);
            }
        }
        return new Description(
                definition,
                kept(head.protocol().readerFeatures()),
                kept(head.protocol().writerFeatures()),
                domains);
    }

    private static boolean isFoundByNames(
            List<DeltaField> fields, String parent, boolean struct, StoredColumns stored) {
        return fields.stream().allMatch(field -> {
            String id = struct ? String.valueOf(field.id()) : parent + "." + field.name();
            return (!struct || stored.isFoundBy(parent, field.physicalName(), id))
                    && isFoundByNames(field.children(), id, field.type().equals("struct"), stored);
        });
    }

    private static Set<String> kept(List<String> features) {
        return features.stream()
                .filter(name -> !LOST_FEATURES.matcher(name).matches())
                .collect(Collectors.toSet());
    }
}
