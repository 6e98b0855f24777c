package dev.firth.parity;

import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.filter.Filters;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Reads a side on the threads of this process. */
record LocalReading(Source source, Projection projection, boolean portable, Crew crew, List<Part> parts)
        implements Reading {
    LocalReading(Source source, Projection projection, boolean portable, Crew crew) {
        this(source, projection, portable, crew, Filters.parts(source, projection.columns(), projection.filter()));
    }

    @Override
    public void sum(List<Integer> some, Buckets buckets, Summer.PartSums sums) {
        Summer.PartSums byPosition = (index, proof) -> sums.add(some.get(index), proof);
        crew.read(select(some), () -> new Summer(RowHasher.of(projection, portable), byPosition))
                .forEach(summer -> buckets.addAll(summer.buckets));
    }

    @Override
    public void forEachRow(
            List<Integer> some, BitSet chosen, long rows, Projection encoded, Consumer<byte[]> consumer) {
        crew.read(select(some), () -> new Picker(RowHasher.of(encoded, portable), chosen, consumer));
    }

    @Override
    public KeyCensus census(long rows) {
        return KeyCounter.count(source, projection, rows, crew);
    }

    private List<Part> select(List<Integer> some) {
        return some.stream().map(parts::get).toList();
    }
}
