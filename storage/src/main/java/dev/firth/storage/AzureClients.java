package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds Blob API clients, which serve flat and hierarchical accounts alike. */
final class AzureClients {
    /** A location can come from a table's log, so its host gets credentials only if it is Microsoft's. */
    private static final Pattern KNOWN_HOST = Pattern.compile("[a-z0-9-]+\\.dfs\\."
            + "(core\\.windows\\.net|core\\.chinacloudapi\\.cn|core\\.usgovcloudapi\\.net|fabric\\.microsoft\\.com)");

    private static final String PUBLIC_CLOUD = ".blob.core.windows.net";

    /** The SDK guesses what an endpoint's path means, and may drop it. So it gets this, and a policy swaps it. */
    private static final String PLACEHOLDER = "https://account.blob.invalid";

    private AzureClients() {}

    static Bucket connect(BucketSettings settings) {
        String endpoint = endpoint(settings);
        // OneLake has answered startFrom with an empty listing, and other clouds and emulators lag in versions.
        return connect(settings, endpoint, endpoint.endsWith(PUBLIC_CLOUD));
    }

    static Bucket connect(BucketSettings settings, String endpoint, boolean listsFromKey) {
        Location root = settings.root();
        HttpClient http = new JdkHttpClientBuilder(
                        java.net.http.HttpClient.newBuilder().version(java.net.http.HttpClient.Version.HTTP_1_1))
                .connectionTimeout(settings.timeout())
                .writeTimeout(settings.timeout())
                .readTimeout(settings.timeout())
                .responseTimeout(settings.timeout())
                .build();
        BlobServiceClientBuilder builder = new BlobServiceClientBuilder()
                .endpoint(PLACEHOLDER)
                .addPolicy(sendTo(endpoint))
                .httpClient(http)
                .serviceVersion(listsFromKey ? BlobServiceVersion.V2026_02_06 : BlobServiceVersion.V2021_12_02)
                // A retry that RemoteStore does not see would hide that a put may have landed.
                .retryOptions(new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
        Redactor redactor = settings.redactor();
        Credentials credentials = settings.credentials();
        if (credentials instanceof Credentials.AccountKey key) {
            requireAccount(root, key.account());
            builder.credential(new StorageSharedKeyCredential(account(root), redactor.guard(key.key())));
        } else if (credentials instanceof Credentials.Sas sas) {
            requireAccount(root, sas.account());
            String query = redactor.guard(sas.query());
            String signature = query.replaceFirst("(?:.*&)?sig=([^&]*).*", "$1");
            redactor.guard(new Secret(signature));
            redactor.guard(new Secret(URLDecoder.decode(signature.replace("+", "%2B"), UTF_8)));
            builder.sasToken(query);
        } else if (credentials instanceof Credentials.Ambient) {
            builder.addPolicy(bearer(new ManagedIdentity(settings, http, Clock.systemUTC()), redactor));
        }
        String container = root.authority().substring(0, root.authority().indexOf('@'));
        return new AzureBucket(builder.buildClient().getBlobContainerClient(container), settings, listsFromKey);
    }

    static String endpoint(BucketSettings settings) {
        Location root = settings.root();
        String custom = settings.find(Setting.ADLS_ENDPOINT);
        if (custom == null) {
            if (!KNOWN_HOST.matcher(host(root)).matches()) {
                throw SettingsErrors.unknownAzureHost(root);
            }
            return "https://" + host(root).replace(".dfs.", ".blob.");
        }
        // An endpoint serves one account. A container of the same name there is not the one that was asked for.
        String host = String.valueOf(URI.create(custom).getHost()).replace(".blob.", ".dfs.");
        if (KNOWN_HOST.matcher(host).matches()) {
            requireAccount(root, host.substring(0, host.indexOf('.')));
            return custom.replace(".dfs.", ".blob.");
        }
        return custom;
    }

    private static void requireAccount(Location root, @Nullable String account) {
        if (account != null && !account.equalsIgnoreCase(account(root))) {
            throw SettingsErrors.otherAccount(root, account);
        }
    }

    private static String host(Location root) {
        return root.authority().substring(root.authority().indexOf('@') + 1).toLowerCase(Locale.ROOT);
    }

    private static String account(Location root) {
        return host(root).replaceFirst("\\..*", "");
    }

    private static HttpPipelineSyncPolicy sendTo(String endpoint) {
        return new HttpPipelineSyncPolicy() {
            @Override
            protected void beforeSendingRequest(HttpPipelineCallContext context) {
                context.getHttpRequest()
                        .setUrl(endpoint + context.getHttpRequest().getUrl().getFile());
            }

            /** Before signing. */
            @Override
            public HttpPipelinePosition getPipelinePosition() {
                return HttpPipelinePosition.PER_CALL;
            }
        };
    }

    private static HttpPipelineSyncPolicy bearer(Supplier<Secret> tokens, Redactor redactor) {
        return new HttpPipelineSyncPolicy() {
            @Override
            protected void beforeSendingRequest(HttpPipelineCallContext context) {
                context.getHttpRequest()
                        .setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + redactor.guard(tokens.get()));
            }
        };
    }
}
