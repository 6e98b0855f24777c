package dev.firth.links.hive;

import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.iceberg.common.DynFields;
import org.apache.thrift.TException;

/** Hive's client, with the calls for tables that servers from 2.3 on have. The older ones were removed in Hive 4. */
final class HiveClient extends HiveMetaStoreClient {
    private final ThriftHiveMetastore.Iface thrift;
    private long idleSince;

    HiveClient(HiveConf conf) throws MetaException {
        super(conf, null, false);
        thrift = DynFields.builder()
                .hiddenImpl(HiveMetaStoreClient.class, "client")
                .<ThriftHiveMetastore.Iface>build(this)
                .get();
    }

    @Override
    public Table getTable(String database, String name) throws TException {
        return thrift.get_table_req(new GetTableRequest(database, name)).getTable();
    }

    @Override
    public List<Table> getTableObjectsByName(String database, List<String> names) throws TException {
        GetTablesRequest request = new GetTablesRequest(database);
        request.setTblNames(names);
        return thrift.get_table_objects_by_name_req(request).getTables();
    }

    void rest() {
        idleSince = System.nanoTime();
    }

    Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - idleSince);
    }
}
