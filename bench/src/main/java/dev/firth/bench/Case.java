package dev.firth.bench;

import java.util.List;

/** What is timed. */
enum Case {
    SMALL(3, false, "First sync, 3 files"),
    LARGE(100_000, false, "First sync, 100,000 files"),
    COMMIT(100_000, false, "10-file commit on 100,000 files"),
    LARGE_256M(100_000, true, "First sync, 100,000 files, 256 MB heap"),
    MILLION_256M(1_000_000, true, "First sync, 1,000,000 files, 256 MB heap");

    final int files;
    final boolean smallHeap;
    final String title;

    Case(int files, boolean smallHeap, String title) {
        this.files = files;
        this.smallHeap = smallHeap;
        this.title = title;
    }

    List<String> jvmFlags() {
        return smallHeap ? List.of("-Xmx256m") : List.of();
    }
}
