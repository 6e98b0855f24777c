package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Where the time of one {@code spark-submit} went.
 *
 * @param driver with the time of the whole command, and the processor time and memory of the driver alone
 * @param inJobs how long some job was running
 * @param inTasks the time of all tasks together
 * @param heapMegabytes the most that the driver's heap held after a collection
 */
record SparkTimes(Run driver, double inJobs, double inTasks, int tasks, long heapMegabytes) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern COLLECTED = Pattern.compile("\\dM->(\\d+)M");

    /** From Spark's event log and the JVM's log of collections. */
    static SparkTimes of(Run driver, String events, String collections) throws IOException {
        long inJobs = 0;
        long inTasks = 0;
        long since = 0;
        int jobs = 0;
        int tasks = 0;
        for (String line : events.lines().toList()) {
            JsonNode event = JSON.readTree(line);
            switch (event.path("Event").asText()) {
                case "SparkListenerJobStart" ->
                    since = jobs++ == 0 ? event.path("Submission Time").asLong() : since;
                case "SparkListenerJobEnd" ->
                    inJobs += --jobs == 0 ? event.path("Completion Time").asLong() - since : 0;
                case "SparkListenerTaskEnd" -> {
                    tasks++;
                    inTasks += event.at("/Task Info/Finish Time").asLong()
                            - event.at("/Task Info/Launch Time").asLong();
                }
                default -> {}
            }
        }
        if (tasks == 0) {
            throw new IOException("the executors ran no task");
        }
        long heap = COLLECTED
                .matcher(collections)
                .results()
                .mapToLong((MatchResult found) -> Long.parseLong(found.group(1)))
                .max()
                .orElse(0);
        return new SparkTimes(driver, inJobs / 1e3, inTasks / 1e3, tasks, heap);
    }

    /** While no job ran, which no number of executors shortens. */
    double serial() {
        return driver.seconds() - inJobs;
    }
}
