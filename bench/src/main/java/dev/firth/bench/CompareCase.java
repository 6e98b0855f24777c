package dev.firth.bench;

/** What is timed at each size of lineitem, in the order of a round. */
enum CompareCase {
    PROOF("Firth: proof"),
    LOCATE("Firth: locate 100 differences"),
    FIRST_CHECK("Firth: first check with a state file"),
    RECHECK("Firth: recheck after a 1% commit"),
    DUCKDB("DuckDB: two-way EXCEPT ALL");

    final String title;

    CompareCase(String title) {
        this.title = title;
    }
}
