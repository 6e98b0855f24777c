package dev.firth.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.links.servers.CatalogServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every kind of catalog does alike. Iceberg's own client of the same server is the judge. */
abstract class RemoteContract {
    static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    static final ObjectStore FILES = Storage.local();

    private static final AtomicInteger NAMES = new AtomicInteger();

    CatalogServer server;
    Remote remote;
    Namespace space;
    TableIdentifier orders;

    abstract CatalogServer server() throws Exception;

    static Namespace newNamespace() {
        return Namespace.of("space" + NAMES.incrementAndGet());
    }

    static CreateTableRequest.Builder table(String name) {
        return CreateTableRequest.builder().withName(name).withSchema(SCHEMA);
    }

    static List<MetadataUpdate> set(String key, String value) {
        return List.of(new MetadataUpdate.SetProperties(Map.of(key, value)));
    }

    static FirthException assertFails(ErrorCode code, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
        FirthException failure = org.assertj.core.api.Assertions.catchThrowableOfType(FirthException.class, call);
        assertThat(failure).isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure;
    }

    @BeforeEach
    void open() throws Exception {
        server = server();
        remote = Remote.open(server.settings(), "the test catalog");
        space = newNamespace();
        orders = TableIdentifier.of(space, "orders");
        remote.createNamespace(space, Map.of("team", "a"));
    }

    @AfterEach
    void close() {
        if (remote != null) {
            remote.close();
        }
    }

    RemoteTable.Iceberg load(TableIdentifier name) {
        return (RemoteTable.Iceberg) remote.load(name, null);
    }

    Location file(TableIdentifier name) {
        return Location.parse(load(name).metadataLocation());
    }

    @Test
    void createsChangesAndDropsNamespaces() {
        SupportsNamespaces judge = (SupportsNamespaces) server.client();
        assertThat(remote.namespaces(Namespace.empty())).contains(space).doesNotHaveDuplicates();
        assertThat(remote.namespaces(space)).isEmpty();
        assertThatThrownBy(() -> remote.createNamespace(space, Map.of())).isInstanceOf(AlreadyExistsException.class);
        remote.updateNamespace(space, Map.of("tier", "gold"), Set.of("team"));
        assertThat(judge.loadNamespaceMetadata(space))
                .containsEntry("tier", "gold")
                .doesNotContainKey("team");
        assertThat(remote.properties(space)).containsEntry("tier", "gold");

        remote.create(space, table("orders").build(), FILES);
        assertThatThrownBy(() -> remote.dropNamespace(space)).isInstanceOf(NamespaceNotEmptyException.class);
        remote.drop(orders, false, FILES);
        remote.dropNamespace(space);

        assertThat(judge.namespaceExists(space)).isFalse();
        assertThat(remote.load(orders, null)).isNull();
        assertThatThrownBy(() -> remote.tables(space)).isInstanceOf(NoSuchNamespaceException.class);
        assertThatThrownBy(() -> remote.properties(space)).isInstanceOf(NoSuchNamespaceException.class);
        assertThatThrownBy(() -> remote.dropNamespace(space)).isInstanceOf(NoSuchNamespaceException.class);
        assertThatThrownBy(() -> remote.create(space, table("orders").build(), FILES))
                .isInstanceOf(NoSuchNamespaceException.class);
    }

    @Test
    void seesWhatIcebergsClientDoes() {
        assertThat(remote.tables(space)).isEmpty();
        assertThat(remote.load(orders, null)).isNull();
        Table table = server.client().createTable(orders, SCHEMA);

        assertThat(remote.tables(space)).extracting(Remote.Listed::name).containsExactly(orders);
        RemoteTable.Iceberg first = load(orders);
        assertThat(first.read(FILES).uuid()).isEqualTo(table.uuid().toString());
        assertThat(remote.load(orders, first.tag())).isEqualTo(new RemoteTable.Unchanged());

        table.updateProperties().set("owner-é", "名").commit();
        assertThat(((RemoteTable.Iceberg) remote.load(orders, first.tag()))
                        .read(FILES)
                        .properties())
                .containsEntry("owner-é", "名");
    }

    @Test
    void commitsUnlessARequirementFails() {
        TableMetadata base =
                remote.create(space, table("orders").build(), FILES).read(FILES);
        assertThatThrownBy(() -> remote.create(space, table("orders").build(), FILES))
                .isInstanceOf(AlreadyExistsException.class);
        List<MetadataUpdate> widen = TableMetadata.buildFrom(base)
                .setCurrentSchema(
                        new Schema(SCHEMA.findField(1), Types.NestedField.optional(2, "note", Types.StringType.get())),
                        2)
                .build()
                .changes();
        List<UpdateRequirement> unchanged = UpdateRequirements.forUpdateTable(base, widen);

        TableMetadata next = remote.commit(orders, unchanged, widen, FILES);

        assertThat(next.metadataFileLocation()).isEqualTo(load(orders).metadataLocation());
        assertThat(server.client().loadTable(orders).schema().findField("note")).isNotNull();
        assertThatThrownBy(() -> remote.commit(orders, unchanged, set("k", "v"), FILES))
                .isInstanceOf(CommitFailedException.class);
        assertThatThrownBy(() -> remote.commit(TableIdentifier.of(space, "none"), List.of(), set("k", "v"), FILES))
                .isInstanceOf(NoSuchTableException.class);
        assertThat(load(orders).metadataLocation()).isEqualTo(next.metadataFileLocation());
    }

    @Test
    void aStagedTableAppearsWithItsCommit() {
        RemoteTable.Iceberg staged = remote.create(
                space,
                table("orders").setProperty("format-version", "3").stageCreate().build(),
                FILES);
        assertThat(staged.metadataLocation()).isNull();
        assertThat(remote.load(orders, null)).isNull();
        TableMetadata draft = staged.read(FILES);
        List<MetadataUpdate> updates = List.of(
                new MetadataUpdate.AssignUUID(draft.uuid()),
                new MetadataUpdate.UpgradeFormatVersion(draft.formatVersion()),
                new MetadataUpdate.AddSchema(draft.schema()),
                new MetadataUpdate.SetCurrentSchema(-1),
                new MetadataUpdate.AddPartitionSpec(draft.spec()),
                new MetadataUpdate.SetDefaultPartitionSpec(-1),
                new MetadataUpdate.AddSortOrder(draft.sortOrder()),
                new MetadataUpdate.SetDefaultSortOrder(-1),
                new MetadataUpdate.SetLocation(draft.location()));
        List<UpdateRequirement> absent = List.of(new UpdateRequirement.AssertTableDoesNotExist());

        assertThat(remote.commit(orders, absent, updates, FILES).formatVersion())
                .isEqualTo(3);

        assertThat(server.client().loadTable(orders).uuid()).hasToString(draft.uuid());
        assertThatThrownBy(() -> remote.commit(orders, absent, updates, FILES))
                .isInstanceOf(CommitFailedException.class);
    }

    @Test
    void publishesAMirrorAndKeepsItCurrent() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        TableIdentifier name = TableIdentifier.of(newNamespace(), "mirror");
        Location first = mirror.advance();
        assertThat(Publication.publish(remote, name, FILES, first)).isTrue();
        assertThat(Publication.publish(remote, name, FILES, first)).isFalse();

        Location second = mirror.advance();
        assertThat(Publication.publish(remote, name, FILES, second)).isTrue();
        assertThat(Publication.publish(remote, name, FILES, first)).isFalse();
        assertThat(file(name)).isEqualTo(second);

        mirror.rebuild();
        Location third = mirror.advance();
        FILES.delete(second);
        assertThat(Publication.publish(remote, name, FILES, third)).isTrue();

        assertThat(server.client().loadTable(name).properties()).containsEntry(MirrorKeys.DELTA_VERSION, "3");
        assertThat(server.client().listTables(name.namespace())).containsExactly(name);
        assertFails(ErrorCode.READ_ONLY, () -> remote.drop(name, true, FILES));
        assertThat(mirror.files()).containsExactly("v1.metadata.json", "v3.metadata.json");
    }

    @Test
    void publishingLeavesOtherTablesAlone() {
        String theirs = remote.create(space, table("orders").build(), FILES).metadataLocation();
        FakeMirror ahead = new FakeMirror(server.warehouse(), "/delta/t");
        FakeMirror behind = new FakeMirror(server.warehouse(), "/delta/t");
        assertFails(ErrorCode.ALREADY_EXISTS, () -> Publication.publish(remote, orders, FILES, ahead.advance()));
        assertThat(load(orders).metadataLocation()).isEqualTo(theirs);

        TableIdentifier name = TableIdentifier.of(space, "mirror");
        Publication.publish(remote, name, FILES, ahead.advance());
        Location unrelated = new FakeMirror(server.warehouse()).advance();
        assertFails(ErrorCode.ALREADY_EXISTS, () -> Publication.publish(remote, name, FILES, unrelated));
        assertThat(assertFails(
                        ErrorCode.ALREADY_EXISTS, () -> Publication.publish(remote, name, FILES, behind.advance())))
                .hasMessageContaining("a later version");
        Location caughtUp = behind.advance();
        Publication.publish(remote, name, FILES, caughtUp);
        assertThat(file(name)).isEqualTo(caughtUp);
    }

    @Test
    void renamesRegistersAndPurgesOnlyWhenAsked() {
        String file = remote.create(space, table("orders").build(), FILES).metadataLocation();
        TableIdentifier sales = TableIdentifier.of(space, "sales");
        remote.rename(orders, sales);
        assertThat(server.client().listTables(space)).containsExactly(sales);
        assertThatThrownBy(() -> remote.rename(orders, TableIdentifier.of(space, "other")))
                .isInstanceOf(NoSuchTableException.class);

        remote.register(orders, file, FILES);
        assertThatThrownBy(() -> remote.rename(orders, sales)).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> remote.register(sales, file, FILES)).isInstanceOf(AlreadyExistsException.class);
        remote.drop(sales, false, FILES);
        assertThatThrownBy(() -> remote.drop(sales, false, FILES)).isInstanceOf(NoSuchTableException.class);
        assertThat(server.client().loadTable(orders).schema().sameSchema(SCHEMA))
                .isTrue();

        remote.drop(orders, true, FILES);
        assertThat(FILES.stat(Location.parse(file))).isNull();
        assertThat(remote.tables(space)).isEmpty();
    }
}
