package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** A mirror's metadata files, with no data. The command line's tests publish real ones. */
final class FakeMirror {
    private final Location root;
    private final MetadataFolder folder;
    private final String source;
    private TableMetadata state;
    private long version;

    FakeMirror(Path parent) {
        this(parent, "/delta/" + UUID.randomUUID());
    }

    FakeMirror(Path parent, String source) {
        this.source = source;
        root = Location.of(parent.resolve("mirror-" + UUID.randomUUID()));
        folder = new MetadataFolder(RemoteContract.FILES, root);
        rebuild();
    }

    /** The next version is of a table with another UUID. */
    void rebuild() {
        state = TableMetadata.newTableMetadata(
                RemoteContract.SCHEMA,
                PartitionSpec.unpartitioned(),
                root.toString(),
                Map.of(MirrorKeys.DELTA_LOCATION, source));
    }

    synchronized Location advance() {
        version++;
        state = TableMetadata.buildFrom(state)
                .setProperties(Map.of(MirrorKeys.DELTA_VERSION, Long.toString(version)))
                .build();
        RemoteContract.FILES.put(
                folder.file(version), TableMetadataParser.toJson(state).getBytes(UTF_8));
        return folder.file(version);
    }

    List<String> files() {
        return RemoteContract.FILES.listTree(root).stream()
                .map(file -> file.location().name())
                .toList();
    }
}
