package dev.firth.formats.iceberg;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Encodes and decodes the list of a snapshot's manifests. */
public final class ManifestList {
    private ManifestList() {}

    public static byte[] encode(int formatVersion, Snapshot snapshot, List<ManifestFile> manifests) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("snapshot-id", Long.toString(snapshot.id()));
        properties.put("parent-snapshot-id", String.valueOf(snapshot.parentId()));
        properties.put("sequence-number", Long.toString(snapshot.sequence()));
        properties.put("format-version", Integer.toString(formatVersion));
        if (formatVersion >= 3) {
            properties.put("first-row-id", Long.toString(snapshot.firstRowId()));
        }
        AvroFile file = new AvroFile(AvroSchemas.manifestList(formatVersion), properties);
        AvroBuffer out = file.records;
        for (ManifestFile manifest : manifests) {
            out.writeString(manifest.location().toString());
            out.writeLong(manifest.length());
            out.writeLong(manifest.specId());
            out.writeLong(manifest.content().code);
            out.writeLong(manifest.sequence());
            out.writeLong(manifest.leastSequence());
            out.writeLong(manifest.snapshotId());
            out.writeLong(manifest.added().files());
            out.writeLong(manifest.existing().files());
            out.writeLong(manifest.deleted().files());
            out.writeLong(manifest.added().rows());
            out.writeLong(manifest.existing().rows());
            out.writeLong(manifest.deleted().rows());
            out.writeRaw(manifest.partitions());
            out.writeAbsent();
            if (formatVersion >= 3) {
                out.writeUnlessNegative(manifest.firstRowId());
            }
            file.endRecord();
        }
        return file.finish();
    }

    public static List<ManifestFile> decode(int formatVersion, Location location, byte[] content) {
        List<ManifestFile> manifests = new ArrayList<>();
        try {
            for (AvroCursor block : AvroFile.read(content)) {
                while (block.hasMore()) {
                    manifests.add(read(formatVersion, block));
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException | FirthException e) {
            throw IcebergErrors.damaged(location, e);
        }
        return manifests;
    }

    private static ManifestFile read(int formatVersion, AvroCursor in) {
        Location location = Location.parse(in.readString());
        long length = in.readLong();
        int specId = in.readInt();
        Content content = in.readInt() == Content.DATA.code ? Content.DATA : Content.DELETES;
        long sequence = in.readLong();
        long leastSequence = in.readLong();
        long snapshotId = in.readLong();
        int added = in.readInt();
        int existing = in.readInt();
        int deleted = in.readInt();
        ManifestFile.Count addedCount = new ManifestFile.Count(added, in.readLong());
        ManifestFile.Count existingCount = new ManifestFile.Count(existing, in.readLong());
        ManifestFile.Count deletedCount = new ManifestFile.Count(deleted, in.readLong());
        byte[] partitions = PartitionSummaries.copy(in);
        in.skip(1);
        return new ManifestFile(
                location,
                length,
                specId,
                content,
                sequence,
                leastSequence,
                snapshotId,
                addedCount,
                existingCount,
                deletedCount,
                partitions,
                formatVersion >= 3 ? in.readOptionalLong() : -1);
    }
}
