package dev.firth.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The time and the remote calls of each step of the link benchmark. */
final class LinkReport extends Results<LinkReport.Step, LinkReport.Cost> {
    enum Step {
        DISCOVERY("Firth, discovery"),
        POLL("Firth, idle poll"),
        PEER("Iceberg's client on one thread, scaled from a sample");

        final String title;

        Step(String title) {
            this.title = title;
        }
    }

    record Cost(double seconds, long tableCalls, int mostForOneTable, long listingCalls, long otherCalls) {
        private static final Pattern TABLE = Pattern.compile("(/v1/namespaces/[^/]+/tables/[^/]+)(/.*)?");
        private static final Pattern LISTING = Pattern.compile("/v1/namespaces(/[^/]+/(tables|views))?");

        /** @param paths one for each call */
        static Cost of(double seconds, List<String> paths) {
            Map<String, Integer> byTable = new HashMap<>();
            int listings = 0;
            int others = 0;
            for (String path : paths) {
                Matcher table = TABLE.matcher(path);
                if (table.matches()) {
                    byTable.merge(table.group(1), 1, Integer::sum);
                } else if (LISTING.matcher(path).matches()) {
                    listings++;
                } else {
                    others++;
                }
            }
            int most = byTable.values().stream().reduce(0, Math::max);
            return new Cost(seconds, paths.size() - listings - others, most, listings, others);
        }

        /** Adds the cost of a sample as if it had been that many times larger. */
        Cost plus(Cost sample, double scale) {
            return new Cost(
                    seconds + sample.seconds * scale,
                    tableCalls + Math.round(sample.tableCalls * scale),
                    Math.max(mostForOneTable, sample.mostForOneTable),
                    listingCalls + Math.round(sample.listingCalls * scale),
                    otherCalls + Math.round(sample.otherCalls * scale));
        }
    }

    private final String setting;

    LinkReport(int tables, int delayMillis) {
        setting = String.format(Locale.ROOT, "%,d tables, %d ms a call", tables, delayMillis);
    }

    @Override
    String tables() {
        double seconds = samples(Step.DISCOVERY).stream()
                .mapToDouble(Cost::seconds)
                .max()
                .orElse(Double.NaN);
        double most = samples(Step.POLL).stream()
                .mapToDouble(Cost::mostForOneTable)
                .max()
                .orElse(Double.NaN);
        return "| " + setting + " | Time (s) | Table calls | Most for one table | Listing calls | Other calls |\n"
                + "|---|--:|--:|--:|--:|--:|\n"
                + measured().stream()
                        .flatMap(step -> samples(step).stream().map(cost -> row(step, cost)))
                        .collect(Collectors.joining())
                + "\n| Bar | Figure | Target | Result |\n|---|--:|---|---|\n"
                + Figures.bar(setting + ": discovery", seconds, " s", false, 60)
                + Figures.bar(setting + ": most calls for one table in an idle poll", most, "", false, 1);
    }

    private static String row(Step step, Cost cost) {
        return String.format(
                Locale.ROOT,
                "| %s | %,.1f | %,d | %d | %,d | %,d |\n",
                step.title,
                cost.seconds(),
                cost.tableCalls(),
                cost.mostForOneTable(),
                cost.listingCalls(),
                cost.otherCalls());
    }
}
