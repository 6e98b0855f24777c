package dev.firth.links.servers;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;

/** Runs with Hive's jars alone. Hive's own entry point joins the same parts, but listens on every interface. */
final class HiveMain {
    private HiveMain() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("serve")) {
            serve(Integer.parseInt(args[1]), args[2]);
        } else {
            add(args);
        }
    }

    private static void serve(int port, String warehouse) throws Exception {
        Map.of(
                        "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
                        "datanucleus.schema.autoCreateAll", "true",
                        "datanucleus.connectionPoolingType", "DBCP",
                        "hive.metastore.schema.verification", "false",
                        "hive.metastore.try.direct.sql", "false",
                        "hive.metastore.disallow.incompatible.col.type.changes", "false",
                        "hive.metastore.warehouse.dir", "file:" + warehouse)
                .forEach(System::setProperty);
        HiveConf conf = new HiveConf();
        TxnDbUtil.prepDb(conf);
        IHMSHandler handler =
                RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
        new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(new InetSocketAddress("127.0.0.1", port)))
                        .processor(new TSetIpAddressProcessor<>(handler)))
                .serve();
    }

    private static void add(String[] args) throws Exception {
        Map<String, String> parameters = new HashMap<>(Map.of("EXTERNAL", "TRUE", "DO_NOT_UPDATE_STATS", "true"));
        Map<String, String> serde = new HashMap<>();
        for (int i = 5; i < args.length; i += 3) {
            (args[i].equals("serde") ? serde : parameters).put(args[i + 1], args[i + 2]);
        }
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("col", "array<string>", null)));
        storage.setLocation(args[4]);
        storage.setSerdeInfo(new SerDeInfo(null, null, serde));
        try (TSocket socket = new TSocket("127.0.0.1", Integer.parseInt(args[1]))) {
            socket.open();
            new ThriftHiveMetastore.Client(new TBinaryProtocol(socket))
                    .create_table(new Table(
                            args[3],
                            args[2],
                            "spark",
                            0,
                            0,
                            0,
                            storage,
                            List.of(),
                            parameters,
                            null,
                            null,
                            "EXTERNAL_TABLE"));
        }
    }
}
