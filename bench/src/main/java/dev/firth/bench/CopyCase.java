package dev.firth.bench;

/** What the copy benchmark times. */
enum CopyCase {
    DELTA("Firth, CSV to Delta"),
    ICEBERG("Firth, CSV to Iceberg"),
    DUCKDB("DuckDB, CSV to Parquet"),
    SPARK_DELTA("Spark, CSV to Delta"),
    SPARK_ICEBERG("Spark, CSV to Iceberg"),
    PSQL_IN("psql, CSV to PostgreSQL"),
    LOAD("Firth, CSV to PostgreSQL"),
    PSQL_OUT("psql, PostgreSQL to CSV"),
    UNLOAD("Firth, PostgreSQL to CSV");

    final String title;

    CopyCase(String title) {
        this.title = title;
    }

    boolean isFirth() {
        return title.startsWith("Firth");
    }

    boolean needsPostgres() {
        return title.contains("PostgreSQL");
    }
}
