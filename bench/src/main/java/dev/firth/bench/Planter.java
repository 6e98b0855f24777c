package dev.firth.bench;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.data.Record;

/** Plants differences in lineitem, and counts them as a comparison with the planted table on the right would. */
final class Planter {
    /** An order has at most seven lines. */
    private static final int UNUSED_LINE = 8;

    private final Random random = new Random(100);
    private int lost;
    private int extra;
    private int changed;

    /** A copy of the rows with one difference. Of every 20, five are lost rows, three extra, and the rest changed. */
    List<Record> plant(List<Record> rows) {
        List<Record> planted = new ArrayList<>(rows);
        int position = random.nextInt(rows.size());
        Record row = rows.get(position).copy();
        int turn = (lost + extra + changed) % 20;
        if (turn % 4 == 1) {
            planted.remove(position);
            lost++;
        } else if (turn % 8 == 2) {
            row.setField("l_linenumber", UNUSED_LINE);
            planted.add(position, row);
            extra++;
        } else {
            change(row);
            planted.set(position, row);
            changed++;
        }
        return planted;
    }

    int lost() {
        return lost;
    }

    int extra() {
        return extra;
    }

    int changed() {
        return changed;
    }

    /** The smallest change of each type, in turn. */
    private void change(Record row) {
        switch (changed % 4) {
            case 0 -> row.setField("l_comment", "#" + ((String) row.getField("l_comment")).substring(1));
            case 1 ->
                row.setField(
                        "l_extendedprice",
                        ((BigDecimal) row.getField("l_extendedprice")).add(BigDecimal.valueOf(1, 2)));
            case 2 -> row.setField("l_shipdate", ((LocalDate) row.getField("l_shipdate")).plusDays(1));
            default -> row.setField("l_shipmode", null);
        }
    }
}
