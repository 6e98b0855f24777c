package dev.firth.formats.delta;

import dev.firth.storage.ObjectInfo;

/** A commit, or a compacted log that stands for the commits from {@code firstVersion} to {@code version}. */
record LogFile(long firstVersion, long version, ObjectInfo object) {}
