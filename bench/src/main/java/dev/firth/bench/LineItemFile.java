package dev.firth.bench;

import io.trino.tpch.LineItem;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;

/**
 * TPC-H's lineitem as one CSV file with a header.
 *
 * @param summary its rows, prices and comments, summed as by {@link #SUMMARY}
 */
record LineItemFile(Path csv, String summary) {
    static final String COLUMNS = "l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int,"
            + " l_quantity decimal(15,2), l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2),"
            + " l_returnflag text, l_linestatus text, l_shipdate date, l_commitdate date, l_receiptdate date,"
            + " l_shipinstruct text, l_shipmode text, l_comment text";
    static final String SUMMARY =
            "SELECT count(*) || ' ' || sum((l_extendedprice * 100)::bigint) || ' ' || sum(length(l_comment)) FROM ";

    /** Makes the file, unless an earlier run has. */
    static LineItemFile in(Path folder, double scale) throws IOException {
        Path csv = Files.createDirectories(folder).resolve("lineitem.csv");
        Path done = folder.resolve("lineitem.summary");
        if (!Files.exists(done)) {
            System.err.println("Writing " + csv);
            Files.writeString(done, write(csv, new LineItems(scale, TextPool.getDefaultTextPool())));
        }
        return new LineItemFile(csv, Files.readString(done));
    }

    private static String write(Path csv, LineItems items) throws IOException {
        long rows = 0;
        long cents = 0;
        long characters = 0;
        try (Writer out = Files.newBufferedWriter(csv)) {
            out.write(COLUMNS.replaceAll(" [a-z]+(\\(15,2\\))?(?=,|$)", "").replace(" ", "") + "\n");
            for (int chunk : Stream.concat(items.base().stream(), items.appended().stream())
                    .toList()) {
                for (LineItem item : items.chunk(chunk)) {
                    out.write(line(item));
                    rows++;
                    cents += item.getExtendedPriceInCents();
                    characters += item.getComment().length();
                }
            }
        }
        return rows + " " + cents + " " + characters;
    }

    private static String line(LineItem item) {
        String comment = item.getComment();
        return item.getOrderKey() + "," + item.getPartKey() + "," + item.getSupplierKey() + "," + item.getLineNumber()
                + "," + BigDecimal.valueOf(item.getQuantity() * 100, 2)
                + "," + BigDecimal.valueOf(item.getExtendedPriceInCents(), 2)
                + "," + BigDecimal.valueOf(item.getDiscountPercent(), 2)
                + "," + BigDecimal.valueOf(item.getTaxPercent(), 2)
                + "," + item.getReturnFlag() + "," + item.getStatus()
                + "," + LocalDate.ofEpochDay(item.getShipDate())
                + "," + LocalDate.ofEpochDay(item.getCommitDate())
                + "," + LocalDate.ofEpochDay(item.getReceiptDate())
                + "," + item.getShipInstructions() + "," + item.getShipMode()
                + "," + (comment.contains(",") ? '"' + comment + '"' : comment) + "\n";
    }
}
