package dev.firth.links.aws;

import dev.firth.links.spi.Backoff;
import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.FirthException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import javax.net.ssl.SSLHandshakeException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;

/**
 * Stands before every call to Glue, also those that Iceberg makes. It retries what is safe to retry, and lets through
 * only the three errors that tell of a table's state. All others become a {@link FirthException}.
 */
final class GlueCalls implements InvocationHandler {
    private final GlueClient client;
    private final RemoteSettings settings;

    private GlueCalls(RemoteSettings settings) {
        this.client = AwsClients.glue(settings);
        this.settings = settings;
    }

    static GlueClient client(RemoteSettings settings) {
        return (GlueClient) Proxy.newProxyInstance(
                GlueCalls.class.getClassLoader(), new Class<?>[] {GlueClient.class}, new GlueCalls(settings));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws IllegalAccessException {
        Backoff backoff = settings.backoff();
        while (true) {
            try {
                return method.invoke(client, arguments);
            } catch (InvocationTargetException e) {
                awaitOrThrow(method.getName(), Objects.requireNonNull(e.getCause()), backoff);
            }
        }
    }

    private void awaitOrThrow(String call, Throwable failure, Backoff backoff) {
        if (failure instanceof EntityNotFoundException
                || failure instanceof ConcurrentModificationException
                || failure instanceof software.amazon.awssdk.services.glue.model.AlreadyExistsException) {
            throw (RuntimeException) failure;
        }
        LinkErrors errors = settings.errors();
        String action = "call Glue's " + call;
        String said = LinkErrors.describe(failure);
        String retryAfter = null;
        boolean untouched = false;
        boolean slow = failure instanceof software.amazon.awssdk.core.exception.ApiCallTimeoutException;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FirthException noIdentity) {
                throw noIdentity;
            } else if (cause instanceof Error error) {
                throw error;
            }
            untouched |= cause instanceof ConnectException
                    || cause instanceof UnknownHostException
                    || cause instanceof SSLHandshakeException;
            slow |= cause instanceof SocketTimeoutException;
        }
        if (failure instanceof AwsServiceException reply) {
            String code = String.valueOf(reply.awsErrorDetails().errorCode());
            untouched = reply.isThrottlingException();
            retryAfter = reply.awsErrorDetails()
                    .sdkHttpResponse()
                    .firstMatchingHeader("Retry-After")
                    .orElse(null);
            if (reply.statusCode() == 403 || code.matches("AccessDenied.*|Unrecognized.*|.*Signature.*|Expired.*")) {
                throw errors.denied(action, said);
            } else if (!untouched && reply.statusCode() < 500 && !code.matches(".*Timeout.*|InternalService.*")) {
                throw reply.statusCode() == 400 ? errors.refused(action, said) : errors.failed(action, said);
            }
        }
        if (!untouched && !call.startsWith("get")) {
            throw errors.unknown(action, said);
        } else if (slow || !backoff.await(retryAfter)) {
            throw errors.failed(action, said);
        }
    }
}
