package dev.firth.bench;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * TPC-H's lineitem, in chunks that can be made in any order. A table takes it in two commits, of which the second is 1%
 * of the first.
 *
 * @param text what the comments are cut from
 */
record LineItems(double scale, TextPool text) {
    private static final Types.DecimalType MONEY = Types.DecimalType.of(15, 2);

    static final String KEY = "l_orderkey,l_linenumber";
    static final Schema SCHEMA = new Schema(
            optional(1, "l_orderkey", Types.LongType.get()),
            optional(2, "l_partkey", Types.LongType.get()),
            optional(3, "l_suppkey", Types.LongType.get()),
            optional(4, "l_linenumber", Types.IntegerType.get()),
            optional(5, "l_quantity", MONEY),
            optional(6, "l_extendedprice", MONEY),
            optional(7, "l_discount", MONEY),
            optional(8, "l_tax", MONEY),
            optional(9, "l_returnflag", Types.StringType.get()),
            optional(10, "l_linestatus", Types.StringType.get()),
            optional(11, "l_shipdate", Types.DateType.get()),
            optional(12, "l_commitdate", Types.DateType.get()),
            optional(13, "l_receiptdate", Types.DateType.get()),
            optional(14, "l_shipinstruct", Types.StringType.get()),
            optional(15, "l_shipmode", Types.StringType.get()),
            optional(16, "l_comment", Types.StringType.get()));

    /** The numbers of the first commit's chunks. */
    List<Integer> base() {
        return IntStream.rangeClosed(1, 100 * unit()).boxed().toList();
    }

    /** The numbers of the second commit's chunks. */
    List<Integer> appended() {
        return IntStream.rangeClosed(100 * unit() + 1, 101 * unit()).boxed().toList();
    }

    List<LineItem> chunk(int number) {
        List<LineItem> rows = new ArrayList<>();
        new LineItemGenerator(scale, number, 101 * unit(), Distributions.getDefaultDistributions(), text)
                .forEach(rows::add);
        return rows;
    }

    /** Keeps a chunk to about 60,000 rows. */
    private int unit() {
        return (int) Math.ceil(scale);
    }
}
