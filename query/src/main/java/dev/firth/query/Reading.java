package dev.firth.query;

import dev.firth.overlay.Plan;
import dev.firth.query.child.Message;
import dev.firth.rows.Condition;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.PlannedFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.jspecify.annotations.Nullable;

/** One state of an Iceberg table under one filter. Its files are planned once, when they are first needed. */
final class Reading {
    private final RemoteTable table;
    private final IcebergSource source;
    private final Expression filter;
    private @Nullable List<PlannedFile> files;
    private long skipped;

    Reading(RemoteTable table, IcebergSource source, Condition filter) {
        this.table = table;
        this.source = source;
        this.filter = source.pruning(filter);
    }

    IcebergSource source() {
        return source;
    }

    Expression filter() {
        return filter;
    }

    synchronized List<PlannedFile> files() {
        if (files == null) {
            List<PlannedFile> planned = new ArrayList<>();
            for (long from = Plan.START; from != Plan.END; ) {
                Message page = table.parent()
                        .ask(
                                Message.Kind.PLAN,
                                "table",
                                table.handle(),
                                "snapshot",
                                source.snapshotId(),
                                "schema",
                                source.schema().schemaId(),
                                "filter",
                                ExpressionParser.toJson(filter),
                                "from",
                                from);
                planned.addAll(FileMessages.planned(page));
                skipped += page.number("skipped");
                from = page.number("next");
            }
            files = planned;
        }
        return files;
    }

    /** How many files the filter ruled out, once they are planned. */
    synchronized long skipped() {
        return skipped;
    }
}
