/**
 * Runs Firth under {@code spark-submit}. The only code that imports Spark.
 *
 * <p>Spark has its own Jackson, Parquet and Hadoop, so Firth's jars travel inside this one and load apart. The two
 * sides share the JDK and {@link dev.firth.rows.cluster.Transport}, and no other class of Firth may be named here.
 */
package dev.firth.spark;
