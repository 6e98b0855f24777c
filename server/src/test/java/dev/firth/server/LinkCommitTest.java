package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.links.servers.CatalogProxy;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A job that the commits of another catalog's table start. The server has no slot, so its runs stay queued. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LinkCommitTest extends LinkTestBase {
    @Test
    void eachCommitIsSeenAlsoAfterAnOutageWhichItselfStartsNothing() throws InterruptedException {
        Table table = make("a.t");
        link("");
        server.runningJobs(0, folder).sql("CREATE MAPPING m LEFT = 'd.a.t' RIGHT = '/right' ON_COMMIT = 'd.a.t'");
        awaitCalls();
        assertThat(runs()).isEmpty();

        table.newAppend().commit();
        assertThat(awaitRuns(1)).containsExactly("commit queued");
        server.sql("CANCEL RUN 1");

        proxy.set(CatalogProxy.DOWN);
        awaitCalls();
        table.newAppend().commit();
        awaitCalls();
        assertThat(runs()).hasSize(1);
        proxy.set(CatalogProxy.NONE);
        assertThat(awaitRuns(2)).containsExactly("commit queued", "commit cancelled");

        remote.dropTable(TableIdentifier.parse("a.t"), false);
        assertThat(awaitRuns(3)).startsWith("commit error");
        awaitCalls();
        assertThat(runs()).hasSize(3);
    }

    /** Enough for a whole look at the table. */
    private void awaitCalls() throws InterruptedException {
        proxy.takeCalls();
        for (int calls = 0; calls < 4; calls += proxy.takeCalls().size()) {
            Thread.sleep(50);
        }
    }

    private List<String> awaitRuns(int count) throws InterruptedException {
        while (runs().size() < count) {
            Thread.sleep(50);
        }
        return runs();
    }

    /** Each as its trigger and its status, the newest first. */
    private List<String> runs() {
        return server.sql("SHOW RUNS").stream()
                .map(row -> row.get(3) + " " + row.get(6))
                .toList();
    }
}
