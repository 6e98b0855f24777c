package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.servers.Database;
import dev.firth.storage.ErrorCode;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only texts are made here. Nothing connects. */
class SnowflakeOptionsTest {
    private static final String URL = "jdbc:snowflake://acme.invalid:443/";

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            DATE_FORMAT # MM/DD/YYYY # 'MM/DD/YYYY'
            DATE_FORMAT # 'MM/DD/YYYY' # 'MM/DD/YYYY'
            DATE_FORMAT # "MM/DD/YYYY" # 'MM/DD/YYYY'
            DATE_FORMAT # YYYYMMDD # 'YYYYMMDD'
            trim_space # 'true' # TRUE
            SKIP_HEADER # 2 # 2
            FIELD_DELIMITER # 2 # '2'
            FIELD_DELIMITER # \\t # '\\t'
            FIELD_OPTIONALLY_ENCLOSED_BY # " # '"'
            FIELD_OPTIONALLY_ENCLOSED_BY # ' # '\\''
            ESCAPE # \\ # '\\\\'
            ESCAPE # none # NONE
            ON_ERROR # skip_file_3 # SKIP_FILE_3
            ON_ERROR # SKIP_FILE_3% # 'SKIP_FILE_3%'
            NULL_IF # NULL # ('NULL')
            NULL_IF # ('', 'a''b') # ('', 'a''b')
            ON_ERROR # CONTINUE PURGE=TRUE # 'CONTINUE PURGE=TRUE'
            DATE_FORMAT # 'a') PURGE = TRUE --' # '\\'a\\') PURGE = TRUE --\\''
            DATE_FORMAT # 'a\\' # '\\'a\\\\\\''
            NULL_IF # ('a')) PURGE = ('b') # ('(\\'a\\')) PURGE = (\\'b\\')')
            """)
    void aValueIsOneTermWithOrWithoutItsQuotes(String name, String given, String sql) {
        assertThat(SnowflakeOptions.parse(Map.of("format." + name, given)).format())
                .containsExactly(Map.entry(name.toUpperCase(Locale.ROOT), sql));
    }

    @ParameterizedTest
    @CsvSource({
        "copy.FORCE = TRUE, x, no name of an option",
        "copy.validation_mode, x, cannot be set",
        "rout, direct, no setting rout",
        "route, fast, cannot be fast",
        "storage-integration, a.b, not the name"
    })
    void whatIsNoSettingIsRefused(String key, String value, String message) {
        assertFails(ErrorCode.USAGE, message, () -> SnowflakeOptions.parse(Map.of(key, value)));
    }

    @Test
    void theEnvironmentsProxyServesUnlessTheConnectionSaysOtherwise() {
        Database plain = new Database("snowflake", Map.of(), "", new Properties());
        Map<String, String> environment = Map.of(
                "https_proxy", "http://me:secret@proxy.invalid:3128",
                "HTTP_PROXY", "other.invalid",
                "NO_PROXY", ".a.invalid, b.invalid");
        assertThat(SnowflakeProxy.properties(plain.connection(), URL, environment))
                .containsEntry("proxyHost", "proxy.invalid")
                .containsEntry("proxyPort", "3128")
                .containsEntry("proxyPassword", "secret")
                .containsEntry("nonProxyHosts", "a.invalid|*.a.invalid|b.invalid|*.b.invalid");
        assertThat(SnowflakeProxy.properties(plain.connection(), URL, Map.of("HTTP_PROXY", "other.invalid")))
                .containsEntry("proxyPort", "80");
        assertThat(SnowflakeProxy.properties(
                        plain.with("proxy", "own.invalid:1").connection(), URL, environment))
                .containsEntry("proxyHost", "own.invalid")
                .doesNotContainKey("nonProxyHosts");
        for (Database direct : List.of(
                plain.with("proxy", "none"), plain.with("no-proxy", "*"), plain.with("properties.useproxy", "false"))) {
            assertThat(SnowflakeProxy.properties(direct.connection(), URL, environment))
                    .isEmpty();
        }
        assertThat(SnowflakeProxy.properties(plain.connection(), "jdbc:snowflake://127.0.0.1:1/", environment))
                .isEmpty();
    }
}
