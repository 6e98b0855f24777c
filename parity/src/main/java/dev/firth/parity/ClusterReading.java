package dev.firth.parity;

import dev.firth.parity.SharedSide.Effort;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.SharedParts;
import dev.firth.rows.cluster.Work;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has a side read by the executors of a cluster. What reaches the driver does not grow with the rows. */
final class ClusterReading implements Reading {
    private final Tables tables;
    private final Cluster cluster;
    private final Source source;
    private final SharedSide side;
    private final List<Part> parts;
    private final Crew crew;
    private final int pageBytes;
    private final KeySample sample = new KeySample();
    private final Map<String, String> warnings = new TreeMap<>();

    private ClusterReading(Tables tables, Source source, SharedSide side, List<Part> parts, Crew crew, int pageBytes) {
        this.tables = tables;
        this.cluster = Objects.requireNonNull(tables.cluster()).reportingTo(crew::underway);
        this.source = source;
        this.side = side;
        this.parts = parts;
        this.crew = crew;
        this.pageBytes = pageBytes;
    }

    /** Null unless there is a cluster whose executors can open the source. */
    static @Nullable ClusterReading of(
            Tables tables, Source source, Projection projection, boolean portable, Crew crew, int pageBytes) {
        SharedParts.Listing listing = list(tables, source, projection);
        return listing == null
                ? null
                : new ClusterReading(
                        tables,
                        source,
                        new SharedSide(listing.shared(), projection, portable),
                        listing.parts(),
                        crew,
                        pageBytes);
    }

    private record Sums(Map<Integer, Proof> byPart, byte[] buckets, List<KeySample.Key> keys, Effort effort) {}

    private record Sum(SharedSide side) implements Work<Share, Sums> {
        @Override
        public Sums run(Share share, Attempt attempt) {
            Map<Integer, Proof> byPart = new HashMap<>();
            RowHasher hasher = side.hasher();
            Summer summer = new Summer(hasher, (part, proof) -> byPart.merge(part, proof, Proof::plus));
            KeySample.Taker sample = new KeySample.Taker(hasher);
            Effort effort = side.read(share, attempt, (part, batch) -> {
                summer.accept(part, batch);
                sample.take(batch);
            });
            return new Sums(byPart, summer.buckets.toBytes(), sample.keys(), effort);
        }
    }

    @Override
    public List<Part> parts() {
        return parts;
    }

    @Override
    public void sum(List<Integer> some, Buckets buckets, Summer.PartSums sums) {
        cluster.run(new Sum(side), Share.of(some, cluster.tasks()), (result, task) -> {
            result.byPart.forEach(sums::add);
            buckets.addAll(result.buckets);
            sample.addAll(result.keys);
            count(result.effort);
        });
    }

    @Override
    public void forEachRow(
            List<Integer> some, BitSet chosen, long rows, Projection encoded, Consumer<byte[]> consumer) {
        new ClusterDiff(cluster, List.of(input(some, encoded)), chosen, rows, pageBytes).forEachRow(consumer);
    }

    @Override
    public KeyCensus census(long rows) {
        Projection key = side.projection().ofKey();
        SharedParts.Listing listing = Objects.requireNonNull(list(tables, source, key));
        return ClusterCensus.count(
                cluster,
                new SharedSide(listing.shared(), key, false),
                listing.shares(cluster.tasks()),
                rows,
                this::count);
    }

    /** Some parts, for a diff that encodes them in these forms. */
    ClusterDiff.Input input(List<Integer> some, Projection encoded) {
        return new ClusterDiff.Input(
                new SharedSide(side.parts(), encoded, side.portable()),
                Share.of(some, cluster.tasks()),
                sample,
                this::count);
    }

    Cluster cluster() {
        return cluster;
    }

    /** Those of the executors' reads so far, on topics that the driver has not met. */
    List<String> warnings() {
        Map<String, String> news = new TreeMap<>(warnings);
        news.keySet().removeAll(source.warningsByTopic().keySet());
        return List.copyOf(news.values());
    }

    private void count(Effort effort) {
        crew.readElsewhere(effort.rows(), effort.bytes());
        effort.warnings().forEach(warnings::putIfAbsent);
    }

    private static SharedParts.@Nullable Listing list(Tables tables, Source source, Projection projection) {
        return SharedParts.list(tables, source, projection.columns(), projection.filter(), false);
    }
}
