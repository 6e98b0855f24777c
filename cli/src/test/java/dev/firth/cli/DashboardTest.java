package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/** The dashboard in Chromium, on one {@code firth serve}. The first test finds its home empty, and the last ends it. */
@Tag("engines")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>&amp;";
    private static final String PASSWORD = "it's a \\ password";

    @TempDir
    static Path folder;

    private static Browser browser;
    private static Process server;
    private static String url;
    private static String token;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        ProcessBuilder serve = Invocation.process("serve", "--port", 0, "--home", folder.resolve("home"), "--json");
        serve.environment().remove("FIRTH_TOKEN");
        serve.environment().put("LINK_TOKEN_FOR_TESTS", "not the token");
        server = serve.redirectError(folder.resolve("stderr").toFile()).start();
        Map<String, Object> started = Invocation.parse(server.inputReader(UTF_8).readLine());
        url = (String) started.get("url");
        token = Files.readString(Path.of((String) started.get("token_file"))).strip();
    }

    @AfterAll
    static void stop() throws InterruptedException {
        if (server != null) {
            server.destroy();
            server.waitFor();
        }
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongOrLeftTheServer() {
        // Chromium notes each refusal of the API, which tests ask for.
        assertThat(browser.complaints())
                .allMatch(line -> line.startsWith(url + "/api/") && line.contains("Failed to load resource"))
                .noneMatch(line -> line.contains("status of 500"));
        assertThat(browser.requests())
                .isNotEmpty()
                .allMatch(one -> one.startsWith(url + "/") || one.startsWith("data:"));
    }

    @Test
    @Order(1)
    void fromAnEmptyHomeToADifferingFieldAndWhatAReaderSeesOfIt() throws IOException {
        DeltaTable orders = DeltaTable.create(folder.resolve("lake/orders"), "id long, price decimal(9,2)");
        orders.append(Row.of("id", 1L, "price", new BigDecimal("12.25")));
        DeltaTable.create(folder.resolve("lake/salaries"), "id long");
        Path export = Files.writeString(folder.resolve("orders.csv"), "id,price\n1,12.25\n2,48.75\n");

        browser.driver.get(url);
        signIn("admin", "a wrong one").element("[role=alert]");
        signIn("admin", token).sees("No tables yet");

        browser.click("Add a volume").fill("Name", "lake").fill("Folder", folder.resolve("lake"));
        browser.click("Add volume").sees("External volumes");
        for (String name : List.of("salaries", "orders")) {
            browser.click("Tables")
                    .click("Add a table")
                    .fill("Folder in the volume", name)
                    .fill("Name", name);
            browser.click("Add table").sees("Commits and snapshots");
        }
        String ordersPage = browser.driver.getCurrentUrl();
        sql("ALTER CATALOG INTEGRATION delta_files SET REFRESH_INTERVAL_SECONDS = 1");

        orders.append(Row.of("id", 2L, "price", new BigDecimal("48.25")));
        browser.until("the commit beside its snapshot", () -> {
            List<String> newest = browser.texts("[aria-label='Commits and snapshots'] tbody tr:first-child td");
            return newest.get(0).equals("2")
                    && newest.get(2).matches("\\d+append.*")
                    && newest.get(5).equals("2");
        });
        browser.until(
                "a lag in the chart",
                () -> browser.element(".chart svg").getAccessibleName().matches("Lag over time.*highest.*"));

        browser.click("Mappings").click("Add a mapping").fill("Name", "orders_export");
        browser.fill("Left", "firth.default.orders").fill("Right", export).fill("Key", "id");
        browser.click("Save mapping")
                .click("Run now")
                .sees("Run of the mapping")
                .sees("Fields differ");
        assertThat(browser.texts(".differences tbody :is(th, td)"))
                .containsExactly("id 2Changed", "price", "48.25", "48.75");
        assertThat(browser.texts(".differences mark")).containsExactly("2", "7");

        browser.click("Access").click("Add a role").fill("Name", "reader").click("Add role");
        browser.click("Add a user")
                .fill("Name", "ada")
                .fill("Password", PASSWORD)
                .click("Add user");
        browser.click("ada")
                .click("Grant a role")
                .choose("Role", "reader")
                .click("Grant role")
                .sees("Revoke");
        browser.click("Tables").click("firth.default.salaries").sees("Commits and snapshots");
        String salariesPage = browser.driver.getCurrentUrl();
        browser.driver.get(ordersPage);
        browser.sees("firth.default.orders")
                .click("Grants")
                .click("Grant")
                .choose("To", "Role reader")
                .click("Grant")
                .sees("Revoke");

        browser.reloadBy("Sign out");
        signIn("ada", PASSWORD);
        assertThat(browser.texts("tbody .name")).containsExactly("firth.default.orders");
        assertThat(browser.texts(".side nav a")).containsExactly("Tables", "Runs", "Mappings", "Pipelines", "SQL");
        assertThat(browser.text()).doesNotContain("Add a", "salaries", "Fields differ");
        browser.click("firth.default.orders").sees("Commits and snapshots");
        assertThat(browser.texts("main button")).doesNotContain("Delete", "Refresh", "Grants");
        browser.driver.get(salariesPage);
        assertThat(browser.sees("Not found").text()).doesNotContain("salaries");
        for (String place : List.of("new/volume", "new/table", "new/pipeline", "access")) {
            browser.click("Runs").sees("No runs yet").driver.get(url + "/#/" + place);
            assertThat(browser.sees("Not allowed").has("form")).isFalse();
        }
        browser.reloadBy("Sign out").field("User");
    }

    @Test
    void valuesStayTextAndKeepEveryDigitAndSpace() {
        String columns = "id long, note string, amount decimal(38,10)";
        long id = (1L << 53) + 1;
        String amount = "1234567890123456789012345678.000000000";
        Path root = folder.resolve("exact");
        DeltaTable left = DeltaTable.create(root.resolve("left"), columns);
        DeltaTable right = DeltaTable.create(root.resolve("right"), columns);
        left.append(
                Row.of("id", 1L, "note", ""),
                Row.of("id", 2L, "note", MARKUP),
                Row.of("id", id, "amount", new BigDecimal(amount + 1)));
        right.append(
                Row.of("id", 1L),
                Row.of("id", 2L, "note", MARKUP + " \t"),
                Row.of("id", id, "amount", new BigDecimal(amount + 2)));
        mount("exact", root, "CREATE ICEBERG TABLE \"" + MARKUP + "\" BASE_LOCATION = 'left'");

        open("tables?database=exact").click("exact.public." + MARKUP).sees("Commits and snapshots");
        assertThat(browser.texts("h1")).containsExactly(MARKUP);
        browser.click("Connect").element("pre");
        assertThat(browser.has("main img")).isFalse();

        open("new/mapping")
                .fill("Name", MARKUP)
                .fill("Left", left.root())
                .fill("Right", right.root())
                .fill("Key", "id");
        browser.click("Save mapping")
                .click("Run now")
                .sees("Run of the mapping")
                .sees("Fields differ");
        assertThat(browser.texts(".differences tbody tr"))
                .containsExactlyInAnyOrder(
                        "id 1Changednote\"\"NULL",
                        "id 2Changednote\"" + MARKUP + "\"\"" + MARKUP + " \t\"",
                        "id " + id + "Changedamount" + amount + 1 + amount + 2);
        assertThat(browser.script("return usable('.symbol').map((one) => one.dataset.mark).join('')"))
                .isEqualTo("·→");
        assertThat(browser.has("main img")).isFalse();

        // Only an engine that rounds ends a run so, hence the edited reply.
        browser.script("""
                const real = fetch;
                window.fetch = async (...request) => {
                  const reply = await real(...request);
                  return new Response((await reply.text()).replaceAll('fail_field', 'reduced_fidelity'), reply);
                };
                document.dispatchEvent(new Event('visibilitychange'));""");
        browser.sees("Reduced fidelity").sees("This is not a pass");
        assertThat(browser.has(".page :is(.good, .icon-check)")).isFalse();
        browser.driver.navigate().refresh();
    }

    @Test
    void anEditKeepsWhatTheFormHasNoFieldForAndAPipelineShowsItsSteps() throws IOException {
        Path left = Files.writeString(folder.resolve("narrow.csv"), "id\n1\n");
        Path right = Files.writeString(folder.resolve("wide.csv"), "id,port\n1,Oban\n");
        open("new/mapping")
                .fill("Name", "shapes")
                .fill("Left", left)
                .fill("Right", right)
                .fill("Schedule", "often");
        browser.click("Filters, columns and tolerances").fill("Other options", "{\"show\": 7}");
        browser.click("Save mapping").element(".outcome [role=alert]");
        browser.fill("Schedule", "0 6 29 2 *")
                .click("Save mapping")
                .click("Edit")
                .fill("Comment", "Edited");
        browser.click("Save mapping")
                .sees("Run now")
                .click("Definition")
                .sees("Edited")
                .sees("0 6 29 2 *");
        assertThat(browser.texts("[data-key=show] dd")).containsExactly("7");
        browser.click("Run now").sees("Schema differences");
        assertThat(browser.texts("[aria-label='Schema differences'] td")).startsWith("port", "no such column");

        String steps =
                "steps: {prove: {compare: {left: '%s', right: '%s'}}, after: {depends-on: prove, lookup: {source: '%1$s'}}}";
        open("new/pipeline").fill("Name", "nightly").fill("Definition", steps.formatted(left, right));
        browser.click("Save pipeline").click("Run now").sees("Rows written");
        assertThat(browser.texts("[aria-label=Steps] .badge")).containsExactly("Schemas differ", "Skipped");
        String first = browser.driver.getCurrentUrl();
        browser.click("Retry")
                .until("another run", () -> !browser.driver.getCurrentUrl().equals(first));

        browser.click("Runs").choose("Job", "shapes");
        browser.until("one job's runs", () -> browser.texts("tbody .name").equals(List.of("shapes")));
    }

    @Test
    void testConnectionFailsAndPassesAndNoInputIsLost() throws IOException {
        sql("CREATE DATABASE far; CREATE SCHEMA north");
        open("new/link").click("Test Connection").sees("Name is needed");
        assertThat(browser.focused()).startsWith("Name");
        browser.fill("Name", "near")
                .fill("URI", url + "/iceberg")
                .fill("Warehouse", "far")
                .choose("Sign in with", "A bearer token");
        browser.choose("Token: given as", "Variable").fill("Token", "LINK_TOKEN_FOR_TESTS");
        browser.click("Test Connection").sees("The test failed");
        browser.click("Add link").element(".outcome [role=alert]");

        browser.choose("Catalog", "AWS Glue").field("Secret access key");
        assertThat(browser.text()).doesNotContain("Warehouse");
        browser.choose("Catalog", "Iceberg REST");
        assertThat(browser.valueOf("URI")).isEqualTo(url + "/iceberg");
        browser.choose("Token: given as", "File").fill("Token", folder.resolve("home/token"));
        browser.click("Test Connection")
                .sees("The test passed")
                .click("Add link")
                .sees("Linked databases");
        assertThat(sql("SHOW SCHEMAS IN DATABASE near")).contains("north");
        browser.click("Delete near").click("Delete").sees("No links yet");
        browser.until(
                "its integration to go too",
                () -> !sql("SHOW CATALOG INTEGRATIONS").contains("near"));

        open("new/connection")
                .fill("Name", "drop")
                .choose("Type", "A folder or a bucket")
                .fill("Root", folder.resolve("drop"));
        browser.click("Test Connection").sees("The test failed");
        Files.createDirectory(folder.resolve("drop"));
        browser.click("Test Connection")
                .sees("The test passed")
                .click("Add connection")
                .sees("Stored connections");
    }

    @Test
    void theConsoleShowsEachResultKeepsItsPlaceAndPointsAtAnError() {
        String run = Keys.chord(Keys.CONTROL, Keys.ENTER);
        open("sql").fill("SQL", """
                CREATE DATABASE console;
                SELECT 9007199254740993 AS big, 0.10::decimal(9,2) AS exact, NULL AS nothing, '' AS blank, '%s' AS markup;
                SELECT * FROM range(101);""".formatted(MARKUP) + run);
        browser.sees("3 results");
        assertThat(browser.texts("[aria-label='Result 2'] td"))
                .containsExactly("9007199254740993", "0.10", "NULL", "empty text", MARKUP);
        assertThat(browser.click("Next").sees("101–101 of 101").texts("[aria-label='Result 3'] td"))
                .containsExactly("100");

        browser.driver.navigate().refresh();
        assertThat(List.of(browser.valueOf("Database"), browser.valueOf("Schema")))
                .containsExactly("console", "public");
        browser.fill("SQL", "SHOW SCHEMAS;\nCREATE GIZMO g;" + run).sees("Line 2, column 8");
        assertThat(browser.texts(".sql-error mark")).containsExactly("GIZMO");
        assertThat(browser.field("SQL").getDomProperty("selectionStart")).isEqualTo("21");
    }

    @Test
    void theKeyboardAloneIsEnoughAndAnEndedSessionLosesNothing() {
        sql("CREATE DATABASE doomed");
        open("databases").driver.navigate().refresh();
        browser.sees("doomed").notingNotices().press(Keys.TAB);
        assertThat(browser.focused()).isEqualTo("Skip to content");
        assertThat(browser.press(Keys.ENTER, Keys.TAB).focused()).isEqualTo("Add a database");
        assertThat(browser.driver.switchTo().activeElement().getCssValue("outline-style"))
                .isEqualTo("solid");

        browser.tabTo("Delete doomed").press(Keys.ENTER).sees("Delete doomed?");
        assertThat(browser.focused()).isEqualTo("Cancel");
        assertThat(browser.press(Keys.ESCAPE).loses("Delete doomed?").focused()).isEqualTo("Delete doomed");
        browser.press(Keys.ENTER)
                .sees("Delete doomed?")
                .tabTo("Delete")
                .press(Keys.ENTER)
                .wasTold("Deleted doomed")
                .loses("Delete doomed?");
        assertThat(sql("SHOW DATABASES")).doesNotContain("doomed");

        browser.tabTo("Add a database").press(Keys.ENTER).field("Name");
        browser.tabTo("Name").press("typed");
        browser.script("""
                return fetch('api/session', {method: 'DELETE', headers: {Authorization: `Bearer ${localStorage['firth.token']}`}})
                  .then((reply) => reply.status)""");
        browser.press(Keys.ENTER).sees("Your session has ended");
        browser.tabTo("Password or token")
                .press(token, Keys.ENTER)
                .wasTold("Added the database typed")
                .sees("own databases");

        browser.press("/").until("the search", () -> browser.focused().equals("Search tables"));
        browser.press("no/such").sees("No table matches");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theListStaysUsableWhileItChangesAndSaysWhenTheServerIsGone() throws Exception {
        Path root = folder.resolve("many");
        DeltaTable breaking = DeltaTable.create(root.resolve("breaking"), "id long");
        mount(
                "many",
                root,
                "CREATE ICEBERG TABLE t20x BASE_LOCATION = 'breaking' AUTO_REFRESH = TRUE;"
                        + IntStream.range(10, 62)
                                .mapToObj("CREATE ICEBERG TABLE t%s (id int) CATALOG = 'SNOWFLAKE';"::formatted)
                                .collect(Collectors.joining()));

        open("tables")
                .choose("Database", "many")
                .sees("1–50 of 53")
                .click("Next")
                .sees("51–53 of 53");
        browser.driver.navigate().refresh();
        browser.sees("51–53 of 53").driver.navigate().back();
        browser.sees("1–50 of 53");

        browser.script(
                "const link = named('a'); link.focus(); getSelection().selectAllChildren(link)", "many.public.t20x");
        breaking.commitRaw("not a commit");
        browser.until(
                "the failure on top", () -> browser.texts("tbody tr").get(0).matches("many.public.t20x.+Failing.*"));
        assertThat(browser.focused()).isEqualTo("many.public.t20x");
        assertThat(browser.script("return getSelection().toString()")).isEqualTo("many.public.t20x");

        browser.driver.manage().window().setSize(new Dimension(400, 800));
        assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);

        server.destroy();
        server.waitFor();
        browser.sees("The server does not answer").sees("This is how it stood").sees("many.public.t20x");
        browser.click("Runs").sees("Try again");
        assertThat(folder.resolve("stderr")).isEmptyFile();
    }

    private static Browser signIn(String user, String secret) {
        return browser.fill("User", user).fill("Password or token", secret).click("Sign in");
    }

    /** As the administrator, who comes back to that place after any sign-in. */
    private static Browser open(String place) {
        browser.driver.get(url + "/#/" + place);
        if (browser.element("[name=user], .shell").getTagName().equals("input")) {
            signIn("admin", token).element(".shell");
        }
        return browser;
    }

    /** Runs statements in a new database, whose tables are by default the Delta tables of a folder. */
    private static void mount(String name, Path root, String statements) {
        sql("""
                CREATE EXTERNAL VOLUME %1$s
                  STORAGE_LOCATIONS = ((NAME = 'main' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '%2$s'));
                CREATE CATALOG INTEGRATION %1$s CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE
                  REFRESH_INTERVAL_SECONDS = 1;
                CREATE DATABASE %1$s EXTERNAL_VOLUME = %1$s CATALOG = %1$s;
                """.formatted(name, root) + statements);
    }

    private static String sql(String statements) {
        Invocation result = Invocation.withEnvironment(
                Map.of("FIRTH_TOKEN", token), "sql", "--server", url, "--json", "-e", statements);
        assertThat(result.exitCode()).as(result.out()).isZero();
        return result.out();
    }
}
