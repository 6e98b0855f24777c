package dev.firth.copy.snowflake;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Plays an Azure container with a folder, and opens no socket. Local paths stay what they are. */
final class FolderStore implements ObjectStore {
    static final String ROOT = "abfss://box@acct.dfs.core.windows.net/";
    static final String URL = "azure://acct.blob.core.windows.net/box/";

    private final ObjectStore local = Storage.local();
    private final Location folder;
    String sas;

    FolderStore(Path folder) {
        this.folder = Location.of(folder);
    }

    private Location here(Location location) {
        return location.isLocal() ? location : folder.resolve(location.key());
    }

    private ObjectInfo there(Location asked, ObjectInfo info) {
        return info == null || asked.isLocal()
                ? info
                : new ObjectInfo(
                        Location.parse(ROOT
                                + info.location().key().substring(folder.key().length())),
                        info.size(),
                        info.modifiedMillis());
    }

    @Override
    public Secret sharedSignature(Location location) {
        return sas == null ? null : new Secret(sas);
    }

    @Override
    public ObjectInfo stat(Location location) {
        return there(location, local.stat(here(location)));
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return local.open(here(location), offset, length);
    }

    @Override
    public List<ObjectInfo> list(Location location, String startAfter) {
        return local.list(here(location), startAfter).stream()
                .map(info -> there(location, info))
                .toList();
    }

    @Override
    public List<ObjectInfo> listTree(Location location) {
        return local.listTree(here(location)).stream()
                .map(info -> there(location, info))
                .toList();
    }

    @Override
    public List<String> listFolders(Location location) {
        return local.listFolders(here(location));
    }

    @Override
    public void put(Location location, byte[] content) {
        local.put(here(location), content);
    }

    @Override
    public void upload(Location location, Path content) {
        local.upload(here(location), content);
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return local.putIfAbsent(here(location), content);
    }

    @Override
    public void delete(Location location) {
        local.delete(here(location));
    }
}
