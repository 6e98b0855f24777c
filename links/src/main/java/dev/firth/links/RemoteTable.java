package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.links.spi.LinkErrors;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.StoreFileIO;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** What a catalog says of a table. Its locations are input: the caller confines them. */
public sealed interface RemoteTable {
    /** The tag that the caller knows is still the table's. */
    record Unchanged() implements RemoteTable {}

    /**
     * An Iceberg table.
     *
     * @param metadataLocation null only for a staged table
     * @param metadata the JSON, where the catalog sends it
     * @param tag for the next load, where the catalog gives one
     * @param credentials empty unless the setting {@code vended-credentials} is true
     */
    record Iceberg(
            @Nullable String metadataLocation,
            byte @Nullable [] metadata,
            @Nullable String tag,
            List<Vended> credentials)
            implements RemoteTable {
        public Iceberg {
            credentials = List.copyOf(credentials);
        }

        /** The metadata that was sent, or else that of the file. */
        public TableMetadata read(ObjectStore files) {
            try {
                return metadata == null
                        ? TableMetadataParser.read(new StoreFileIO(files), metadataLocation)
                        : TableMetadataParser.fromJson(metadataLocation, new String(metadata, UTF_8));
            } catch (FirthException e) {
                throw e;
            } catch (RuntimeException e) {
                throw LinkErrors.corruptMetadata(metadataLocation, e);
            }
        }
    }

    /** A Delta table, by the folder that holds its log. */
    record Delta(String location) implements RemoteTable {}

    /**
     * Credentials for the files under a prefix, which is never local.
     *
     * @param settings for {@code Storage.openRoot}: keys or a token, and perhaps a region and an endpoint
     */
    record Vended(
            Location prefix,
            Map<String, Secret> settings,
            @Nullable Instant expires) {
        public Vended {
            settings = Collections.unmodifiableMap(new TreeMap<>(settings));
        }
    }
}
