package dev.firth.links.aws;

import dev.firth.links.spi.RemoteSettings;
import java.util.Map;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.RESTSigV4AuthSession;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.auth.AuthSession;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.signer.Aws4Signer;

/** Iceberg's SigV4 session, with the identity that the settings declare. */
public final class SignedLogin implements AuthSession {
    private final AuthSession session;

    @SuppressWarnings("deprecation") // Iceberg's session takes no other signer.
    public SignedLogin(RemoteSettings settings, AuthSession bearer) {
        AwsCredentialsProvider identity = AwsClients.identity(settings);
        Map<String, String> scope = Map.of(
                AwsProperties.REST_SIGNER_REGION,
                settings.require("region"),
                AwsProperties.REST_SIGNING_NAME,
                settings.find("service", AwsProperties.REST_SIGNING_NAME_DEFAULT));
        session = new RESTSigV4AuthSession(Aws4Signer.create(), bearer, new AwsProperties(scope) {
            @Override
            public AwsCredentialsProvider restCredentialsProvider() {
                return identity;
            }
        });
    }

    @Override
    public HTTPRequest authenticate(HTTPRequest request) {
        return session.authenticate(request);
    }

    @Override
    public void close() {
        session.close();
    }
}
