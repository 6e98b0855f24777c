package dev.firth.bridge;

import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestList;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A snapshot's files in format versions 2 and 3. */
record Manifests(List<ManifestFile> manifests) implements FileList {
    static BitSet tagsOf(List<ManifestFile> manifests) {
        BitSet tags = new BitSet();
        for (ManifestFile manifest : manifests) {
            tags.set(MirrorFiles.tagOf(manifest.location()));
        }
        return tags;
    }

    static List<ManifestFile> withTags(List<ManifestFile> manifests, BitSet tags) {
        List<ManifestFile> found = new ArrayList<>();
        for (ManifestFile manifest : manifests) {
            if (tags.get(MirrorFiles.tagOf(manifest.location()))) {
                found.add(manifest);
            }
        }
        return found;
    }

    @Override
    public Summary.Tally live(Content content) {
        Summary.Tally total = new Summary.Tally();
        for (ManifestFile manifest : manifests) {
            if (manifest.content() == content) {
                total.files += manifest.liveFiles();
                total.rows += manifest.liveRows();
            }
        }
        return total;
    }

    @Override
    public BitSet tags() {
        return tagsOf(manifests);
    }

    @Override
    public Editor edit(Draft draft) {
        return new ManifestEditor(draft, manifests);
    }

    @Override
    public Snapshot record(Draft draft, Map<String, String> summary, Function<Location, Snapshot> snapshot) {
        MirrorFiles files = draft.attempt.files();
        Snapshot made = snapshot.apply(files.newManifestList());
        files.store().put(made.manifestList(), ManifestList.encode(draft.layout.formatVersion(), made, manifests));
        return made;
    }
}
