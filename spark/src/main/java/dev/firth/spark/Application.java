package dev.firth.spark;

import java.time.Duration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** The Spark application. It starts when it is first needed, so a command that is refused takes no executor. */
final class Application implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration SETTLED = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(50);

    private @Nullable JavaSparkContext context;

    synchronized JavaSparkContext context() throws InterruptedException {
        if (context == null) {
            SparkConf conf = new SparkConf()
                    .setIfMissing("spark.log.level", "WARN")
                    // Results are taken one by one, and this limit is on their sum.
                    .setIfMissing("spark.driver.maxResultSize", "0")
                    // A JVM opens non-ASCII paths only in a UTF-8 locale.
                    .setIfMissing("spark.executorEnv.LC_ALL", "C.UTF-8");
            if (conf.get("spark.app.name", Main.class.getName()).equals(Main.class.getName())) {
                conf.setAppName("Firth");
            }
            context = new JavaSparkContext(conf);
            awaitExecutors(context);
        }
        return context;
    }

    int slots() throws InterruptedException {
        JavaSparkContext spark = context();
        return Math.max(1, spark.defaultParallelism() / spark.getConf().getInt("spark.task.cpus", 1));
    }

    /** How often a task may fail. */
    int attempts() throws InterruptedException {
        JavaSparkContext spark = context();
        return spark.isLocal() ? 1 : spark.getConf().getInt("spark.task.maxFailures", 4);
    }

    @Override
    public synchronized void close() {
        if (context != null) {
            context.stop();
        }
    }

    /** A job is cut by the cores that are there, so this waits until no more are coming, unless it is told a number. */
    private static void awaitExecutors(JavaSparkContext spark) throws InterruptedException {
        SparkConf conf = spark.getConf();
        if (spark.isLocal()
                || conf.contains("spark.default.parallelism")
                || conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
            return;
        }
        long started = System.nanoTime();
        long changed = started;
        int known = 0;
        while (System.nanoTime() - started < LONGEST_WAIT.toNanos()
                && (known == 0 || System.nanoTime() - changed < SETTLED.toNanos())) {
            Thread.sleep(POLL.toMillis());
            // The driver is among them.
            int executors = Math.max(0, spark.sc().statusTracker().getExecutorInfos().length - 1);
            if (executors != known) {
                known = executors;
                changed = System.nanoTime();
            }
        }
    }
}
