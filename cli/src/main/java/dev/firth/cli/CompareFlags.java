package dev.firth.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what to compare, and what to do with the result. {@code CompareSettings} reads them by name. */
final class CompareFlags {
    @Option(names = "--key", order = 1, paramLabel = "A,B", description = "The columns that identify a row.")
    List<String> key = new ArrayList<>();

    @Option(names = "--columns", order = 10, paramLabel = "A,B", description = "Compare only these, and the key.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--exclude",
            order = 11,
            paramLabel = "A,B",
            description = "Leave out columns, or fields such as a.b.")
    List<String> exclude = new ArrayList<>();

    @Option(names = "--map", order = 12, paramLabel = "LEFT=RIGHT", description = "Pair columns of different names.")
    List<String> map = new ArrayList<>();

    @Option(
            names = "--where",
            order = 13,
            paramLabel = "CONDITION",
            description = "Compare only such rows, as in \"day >= '2026-01-01'\".")
    @Nullable
    String where;

    @Option(
            names = "--tolerance",
            order = 14,
            paramLabel = "COLUMN=AMOUNT",
            description = "Accept a difference such as 0.01, 0.1%% or 5ms.")
    List<String> tolerance = new ArrayList<>();

    @Option(
            names = "--binary",
            order = 15,
            paramLabel = "[COLUMN=]MODE",
            description = "Compare binary by bytes (default), hash or length, or skip it.")
    List<String> binary = new ArrayList<>();

    @Option(
            names = "--diff",
            order = 20,
            paramLabel = "FILE",
            description = "Write every difference to a .parquet or .csv file.")
    @Nullable
    String diff;

    @Option(names = "--show", order = 21, paramLabel = "N", description = "How many differences to list. Default: 20.")
    @Nullable
    Integer show;

    @Option(
            names = "--check-keys",
            order = 22,
            description = "Count duplicate and NULL keys also in tables of over a million rows.")
    boolean checkKeys;

    @Option(
            names = "--wait",
            order = 30,
            paramLabel = "TIME",
            description = "How long a mirror may take to catch up. Default: 10s.")
    @Nullable
    String mirrorWait;

    @Option(
            names = "--at-mirror",
            order = 31,
            description = "Read the Delta table at the version that its mirror holds.")
    boolean atMirror;

    @Option(
            names = "--state",
            order = 32,
            paramLabel = "FILE",
            description = "Remember what was proven, and next time read only what is new.")
    @Nullable
    String state;

    @Option(
            names = "--watermark",
            order = 33,
            paramLabel = "COLUMN",
            description = "With --state, tell new rows by this column instead of by commit.")
    @Nullable
    String watermark;

    @Option(
            names = "--recheck",
            order = 34,
            paramLabel = "TIME",
            description = "After a difference, wait and look at the latest versions, to tell late rows from lost ones.")
    @Nullable
    String recheck;

    @Option(
            names = "--no-pushdown",
            order = 40,
            description = "Read a database's rows instead of having it compute its proof.")
    boolean noPushdown;

    @Option(names = "--md5", order = 41, description = "Use the proof that SQL can reproduce, also between files.")
    boolean md5;
}
