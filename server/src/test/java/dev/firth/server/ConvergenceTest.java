package dev.firth.server;

import dev.firth.links.servers.CatalogProxy;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dseeds=N} tries more. */
class ConvergenceTest extends LinkTestBase {
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void bothSidesAgreeAfterAnyOperationsAndFaults(int seed) {
        link(FLATTEN);
        Random faults = new Random(seed);
        List<CatalogProxy.Fault> kinds = List.of(
                CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.LOSE_REPLY),
                CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.reply(403, "{}")),
                CatalogProxy.when(call -> call.lists() && call.target().contains("tables"), CatalogProxy.busy(429, 0)),
                CatalogProxy.paged(offset -> null));
        List<Namespace> namespaces = List.of(Namespace.of("a"), Namespace.of("a", "b"), Namespace.of("c"));

        new Convergence(server, remote, namespaces, new Random(seed))
                .run(
                        120,
                        () -> proxy.set(
                                faults.nextInt(4) == 0 ? kinds.get(faults.nextInt(kinds.size())) : CatalogProxy.NONE),
                        () -> proxy.set(CatalogProxy.NONE));
    }
}
