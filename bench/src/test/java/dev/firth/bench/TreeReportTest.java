package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bench.TreeReport.Entry;
import dev.firth.bench.TreeReport.Sample;
import dev.firth.bench.TreeReport.Side;
import java.util.List;
import org.junit.jupiter.api.Test;

class TreeReportTest {
    @Test
    void judgesEachBarByItsOwnPairOfFigures() {
        TreeReport report = new TreeReport();
        report.add(new Entry(TreeReport.APPEND, false, 1000, Side.TREE), new Sample(0.01, 100, 1));
        for (Sample sample : List.of(new Sample(0.015, 100, 1), new Sample(0.015, 100, 1), new Sample(9, 700, 2))) {
            report.add(new Entry(TreeReport.APPEND, false, 1_000_000, Side.TREE), sample);
        }
        report.add(new Entry(TreeReport.DELETE, false, 1_000_000, Side.TREE), new Sample(1, 10, 1));
        report.add(new Entry(TreeReport.DELETE, false, 1_000_000, Side.V3), new Sample(1, 5000, 12));
        for (String filter : List.of("Few", "All")) {
            report.add(new Entry(filter, filter.equals("Few"), 1_000_000, Side.TREE), new Sample(0.5, 0, 7));
            report.add(new Entry(filter, filter.equals("Few"), 1_000_000, Side.V3), new Sample(2, 0, 7));
        }
        assertThat(report.markdown())
                .contains(
                        "| Append 10 files | 1,000,000 | Tree | 15.0 | 9,000.0 | 300 | 1 | 2 |",
                        "| All | 1,000,000 | 7 | 2,000.0 | 500.0 | 4.0x |",
                        "| Time of an append, to 1,000 files | 1.50x | at most 2.0x | met |",
                        "| Bytes of an append, to 1,000 files | 3.00x | at most 2.0x | not met |",
                        "| Bytes of a delete, to 1,000 files | | at most 2.0x | not measured |",
                        "| Bytes of a delete, v3 to tree | 500.00x | at least 100.0x | met |",
                        "| Planning, v3 to tree: Few | 4.00x | at least 5.0x | not met |")
                .doesNotContain("tree: All");
    }
}
