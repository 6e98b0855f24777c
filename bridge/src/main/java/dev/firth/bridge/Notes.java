package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a run has to tell besides its result: one line for each kind of thing, however many files show it. */
final class Notes {
    private final Map<String, String> warnings = new LinkedHashMap<>();
    private final Map<String, Finding> faults = new LinkedHashMap<>();
    private final Set<FileKey> faultyFiles = new HashSet<>();

    synchronized void warn(String kind, String text) {
        warnings.putIfAbsent(kind, text);
    }

    void warn(String text) {
        warn(text, text);
    }

    /** A finding that binds, whether or not the file was mended. */
    synchronized void fault(Finding finding) {
        faults.putIfAbsent(finding.check().label() + finding.column(), finding);
    }

    /** Only a dry run needs to know each file. */
    synchronized void faultyFile(FileKey key) {
        faultyFiles.add(key);
    }

    synchronized Set<FileKey> faultyFiles() {
        return new HashSet<>(faultyFiles);
    }

    synchronized List<String> warnings() {
        return new ArrayList<>(warnings.values());
    }

    synchronized List<Finding> faults() {
        return new ArrayList<>(faults.values());
    }
}
