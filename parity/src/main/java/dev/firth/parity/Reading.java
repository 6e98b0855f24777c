package dev.firth.parity;

import dev.firth.rows.Part;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Passes over the parts of one side, in this process or on a cluster. A part goes by its position. */
interface Reading {
    List<Part> parts();

    /** Adds some parts to the buckets. {@code sums} is called on any thread. */
    void sum(List<Integer> parts, Buckets buckets, Summer.PartSums sums);

    /** As {@link Prover#forEachRow}, in the forms of {@code encoded}. The buckets hold about so many rows. */
    void forEachRow(List<Integer> parts, BitSet chosen, long rows, Projection encoded, Consumer<byte[]> consumer);

    /** Of a side with so many rows. */
    KeyCensus census(long rows);
}
