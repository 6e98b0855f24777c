package dev.firth.parity;

import java.util.BitSet;
import java.util.function.Consumer;

/** Does the work on one side's rows, in Firth or in a database. Every call reads the same pin. For one thread. */
interface Prover {
    Proof prove();

    Buckets buckets();

    /** Passes the canonical encoding of each row in the given buckets. Several threads may call the consumer. */
    void forEachRow(BitSet buckets, Consumer<byte[]> consumer);

    /** Only where the projection has a key. */
    KeyCensus census();
}
