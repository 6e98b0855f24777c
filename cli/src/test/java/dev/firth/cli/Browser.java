package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.InvalidElementStateException;
import org.openqa.selenium.JavascriptException;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH, which finds things as a person does: by their labels. Each step waits. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));
    /** What can be seen and used: all else is inert while a dialog is open, and nothing counts of a page being left. */
    private static final String USABLE = """
            if (!('leaving' in window)) {
              window.leaving = false;
              navigation.addEventListener('navigate', (event) => { leaving ||= event.hashChange; });
              addEventListener('hashchange', () => { leaving = false; });
            }
            const scope = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
            const usable = (css) => [...scope.querySelectorAll(css)].filter((one) => !leaving && one.checkVisibility());
            const named = (css) => usable(css).find((one) => (one.ariaLabel ?? one.textContent) === arguments[0]);
            """;

    final RemoteWebDriver driver;
    private final ChromeDriverService service;

    /** The driver makes the profile and deletes it, since Chromium's helpers may still write there after it has quit. */
    Browser() throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--force-prefers-reduced-motion",
                        "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING", "performance", "INFO"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withTimeout(PATIENCE)
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    private static File onPath(String program) {
        List<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .toList();
        assumeTrue(!found.isEmpty(), program + " is not on the PATH");
        return found.get(0).toFile();
    }

    Object script(String script, Object... arguments) {
        return driver.executeScript(USABLE + script, arguments);
    }

    /** A link, a button or a folded section. A part that is still loading could move it from under the pointer. */
    Browser click(String name) {
        until("a click on " + name, () -> {
            WebElement target = (WebElement) script("""
                    return usable('.loading').length ? null : named('main :is(a, button, summary)') ?? named('a, button')""", name);
            if (target != null) {
                target.click();
            }
            return target;
        });
        return this;
    }

    /** For a click that loads the whole page anew. */
    Browser reloadBy(String name) {
        script("window.old = true");
        click(name).until("the new page", () -> script("return !window.old"));
        return this;
    }

    /** Notices fade after some seconds, so they are noted as they come, from now until the page loads again. */
    Browser notingNotices() {
        script("""
                const toasts = document.querySelector('.toasts');
                window.notices = '';
                new MutationObserver(() => notices += toasts.innerText).observe(toasts, {childList: true});""");
        return this;
    }

    Browser wasTold(String notice) {
        until("the notice " + notice, () -> script("return notices.includes(arguments[0])", notice));
        return this;
    }

    WebElement field(String label) {
        return until("the field " + label, () -> (WebElement) script("""
                return named('input, select, textarea') ?? named('label, label > span')?.closest('label').control""", label));
    }

    Browser fill(String label, Object text) {
        field(label).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text.toString());
        return this;
    }

    Browser choose(String label, String option) {
        WebElement select = field(label);
        until("the choice " + option, () -> (WebElement) script(
                        "return [...arguments[0].options].find((one) => one.text === arguments[1])", select, option))
                .click();
        return this;
    }

    String valueOf(String label) {
        return field(label).getDomProperty("value");
    }

    Browser press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
        return this;
    }

    /** As a screen reader would name it. */
    String focused() {
        return until("the focus", () -> driver.switchTo().activeElement().getAccessibleName());
    }

    Browser tabTo(String name) {
        for (int presses = 0; !focused().strip().equals(name); presses++) {
            assertThat(presses).as("presses of Tab to reach " + name).isLessThan(60);
            press(Keys.TAB);
        }
        return this;
    }

    String text() {
        return (String) script("return document.body.innerText");
    }

    Browser sees(String text) {
        until("the text " + text, () -> text().contains(text));
        return this;
    }

    Browser loses(String text) {
        until("the end of " + text, () -> !text().contains(text));
        return this;
    }

    /** Of all that match, once one does. */
    List<String> texts(String css) {
        element(css);
        return ((List<?>) script("return usable(arguments[0]).map((one) => one.textContent)", css))
                .stream().map(String::valueOf).toList();
    }

    WebElement element(String css) {
        return until(css, () -> (WebElement) script("return usable(arguments[0])[0]", css));
    }

    boolean has(String css) {
        return !driver.findElements(By.cssSelector(css)).isEmpty();
    }

    /** Waits for an answer other than null and false. */
    <T> T until(String what, Supplier<T> condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        RuntimeException last = null;
        while (Instant.now().isBefore(deadline)) {
            try {
                T answer = condition.get();
                if (answer != null && !answer.equals(false)) {
                    return answer;
                }
            } catch (StaleElementReferenceException | InvalidElementStateException | JavascriptException changing) {
                last = changing;
            }
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        }
        throw new AssertionError("Waited in vain for " + what + " in:\n" + text() + "\n" + complaints(), last);
    }

    /** The console's errors and warnings since the last call. */
    List<String> complaints() {
        return log("browser").toList();
    }

    /** The URLs that pages asked for since the last call. */
    List<String> requests() {
        return log("performance")
                .filter(line -> line.contains("\"Network.requestWillBeSent\""))
                .map(line -> Invocation.object(
                        Invocation.object(Invocation.parse(line).get("message")).get("params")))
                .filter(event -> String.valueOf(event.get("documentURL")).startsWith("http"))
                .map(event -> (String) Invocation.object(event.get("request")).get("url"))
                .toList();
    }

    private Stream<String> log(String name) {
        return driver.manage().logs().get(name).getAll().stream().map(LogEntry::getMessage);
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            // Closing the service would leave its process running.
            service.stop();
        }
    }
}
