package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Apache Iceberg's own REST compatibility kit, which takes its settings from system properties. */
class CompatibilityKitTest {
    @TempDir
    Path folder;

    @Test
    void onSqlite() throws IOException {
        passes(Store.embedded(folder.resolve("catalog.db")));
    }

    @Test
    void onPostgres() throws IOException {
        passes(TestServer.postgres().get());
    }

    private void passes(Store store) throws IOException {
        Properties before = (Properties) System.getProperties().clone();
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (TestServer server = TestServer.on(store, folder)) {
            Map.of(
                            // Its own server would listen on every interface.
                            "rck.local", "false",
                            "rck.requires-namespace-create", "true",
                            "rck.supports-names-with-dot", "true",
                            "uri", server.url() + "/iceberg",
                            "warehouse", "firth",
                            "token", TestServer.TOKEN,
                            "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO")
                    .forEach(System::setProperty);
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(
                                            DiscoverySelectors.selectClass(
                                                    "org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests"),
                                            DiscoverySelectors.selectClass(
                                                    "org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests"))
                                    .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false")
                                    .build(),
                            listener);
        } finally {
            System.setProperties(before);
        }
        TestExecutionSummary summary = listener.getSummary();
        assertThat(summary.getFailures().stream()
                        .map(failure -> failure.getTestIdentifier().getDisplayName() + ": " + failure.getException()))
                .isEmpty();
        assertThat(summary.getTestsSucceededCount()).isGreaterThan(140);
    }
}
