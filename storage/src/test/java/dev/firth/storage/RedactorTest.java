package dev.firth.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class RedactorTest {
    private final Redactor redactor = new Redactor();

    @Test
    void hidesKnownSecretsAndTheShapesOfUnknownOnes() {
        redactor.guard(new Secret("a/b+c"));
        assertThat(redactor.redact("a/b+c a%2Fb%2Bc https://u:p@host/x?sv=1&sig=abc&sp=r Bearer xyz Signature=12"))
                .isEqualTo("**** **** https://****@host/x?sv=1&sig=****&sp=r Bearer **** Signature=****");
    }

    @Test
    void aCopiedChainKeepsItsTracesAndDropsItsSecrets() {
        redactor.guard(new Secret("hunter2"));
        Exception failure = new IllegalStateException("outer", new IOException("inner hunter2"));
        failure.addSuppressed(new IOException("hunter2"));

        Throwable copy = redactor.redact(failure);
        assertThat(copy.getStackTrace()).isEqualTo(failure.getStackTrace());
        assertThat(copy).hasNoSuppressedExceptions().hasRootCauseMessage("java.io.IOException: inner ****");
    }
}
