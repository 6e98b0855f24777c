package dev.firth.storage;

import dev.firth.storage.Fault.Kind;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket behind the S3 protocol, which is also the XML API of GCS. It follows the bucket to its region. */
final class S3Bucket implements Bucket {
    private static final Pattern EXPECTED_REGION = Pattern.compile("expecting '([a-z0-9-]+)'");

    private final BucketSettings settings;
    private final String name;
    private final Function<String, S3Client> connector;
    private final Map<String, S3Client> clients = new ConcurrentHashMap<>();
    private final @Nullable Lender lender;
    private volatile String region;
    private volatile boolean knownToExist;

    /** The connector makes a client for a region. */
    S3Bucket(BucketSettings settings, String region, @Nullable Lender lender, Function<String, S3Client> connector) {
        this.lender = lender;
        this.settings = settings;
        this.name = settings.root().authority();
        this.region = region;
        this.connector = connector;
        clients.put(region, connector.apply(region));
    }

    @Override
    public Entry head(String key) {
        try {
            return call(s3 -> {
                HeadObjectResponse head = s3.headObject(r -> r.bucket(name).key(key));
                return new Entry(key, head.contentLength(), head.lastModified().toEpochMilli());
            });
        } catch (Fault fault) {
            // A reply to HEAD has no body, so a GET must tell what is missing or why the request was bad.
            if ((fault.kind() == Kind.NO_OBJECT && !knownToExist) || fault.kind() == Kind.REJECTED) {
                throw explainByGet(key, fault);
            }
            throw fault;
        }
    }

    @Override
    public Body get(String key, String range) {
        ResponseInputStream<GetObjectResponse> stream =
                call(s3 -> s3.getObject(r -> r.bucket(name).key(key).range(range)));
        GetObjectResponse reply = stream.response();
        return new Body(stream, stream::abort, reply.contentRange(), reply.contentLength(), reply.eTag());
    }

    @Override
    public Page list(String prefix, boolean deep, @Nullable String startAfter, @Nullable String token) {
        return callOnBucket(s3 -> {
            ListObjectsV2Response page = s3.listObjectsV2(r -> r.bucket(name)
                    .prefix(prefix.isEmpty() ? null : prefix)
                    .delimiter(deep ? null : "/")
                    .encodingType(EncodingType.URL)
                    .startAfter(token == null ? startAfter : null)
                    .continuationToken(token));
            // The SDK reads any other document, or none, as an empty listing.
            if (page.isTruncated() == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
                throw new Fault(Kind.UNCLEAR, "the reply is not a whole listing");
            }
            List<Entry> entries = new ArrayList<>();
            for (S3Object object : page.contents()) {
                entries.add(new Entry(
                        object.key(), object.size(), object.lastModified().toEpochMilli()));
            }
            return new Page(
                    entries,
                    page.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
                    page.isTruncated() ? page.nextContinuationToken() : null);
        });
    }

    @Override
    public void put(String key, byte[] content, boolean ifAbsent) {
        callOnBucket(s3 -> s3.putObject(
                r -> r.bucket(name)
                        .key(key)
                        .contentMD5(md5(content))
                        .ifNoneMatch(ifAbsent ? "*" : null)
                        // A socket's timeout does not cover a stalled write.
                        .overrideConfiguration(o -> o.apiCallAttemptTimeout(settings.timeout(content.length))),
                body(content)));
    }

    @Override
    public Upload startUpload(String key) {
        String id = callOnBucket(s3 -> Objects.requireNonNull(
                s3.createMultipartUpload(r -> r.bucket(name).key(key)).uploadId(), "the reply has no upload id"));
        Map<Integer, CompletedPart> parts = new TreeMap<>();
        return new Upload() {
            @Override
            public void send(int number, byte[] part) {
                String etag = callOnBucket(s3 -> s3.uploadPart(
                                r -> r.bucket(name)
                                        .key(key)
                                        .uploadId(id)
                                        .partNumber(number)
                                        .contentMD5(md5(part))
                                        .overrideConfiguration(
                                                o -> o.apiCallAttemptTimeout(settings.timeout(part.length))),
                                body(part)))
                        .eTag();
                parts.put(
                        number,
                        CompletedPart.builder().partNumber(number).eTag(etag).build());
            }

            @Override
            public void complete() {
                // S3 sends 200 before it has joined the parts. Only the body's ETag says that it did.
                callOnBucket(s3 -> Objects.requireNonNull(
                        s3.completeMultipartUpload(r -> r.bucket(name)
                                        .key(key)
                                        .uploadId(id)
                                        .multipartUpload(m -> m.parts(parts.values())))
                                .eTag(),
                        "the reply does not confirm the upload"));
            }

            @Override
            public void abort() {
                call(s3 -> s3.abortMultipartUpload(r -> r.bucket(name).key(key).uploadId(id)));
            }
        };
    }

    @Override
    public void delete(String key) {
        call(s3 -> s3.deleteObject(r -> r.bucket(name).key(key)));
    }

    @Override
    public List<Lease> lease(List<Location> folders, boolean write, List<Location> writable) {
        return lender == null ? List.of() : lender.lease(folders, write, writable, region);
    }

    @Override
    public Object issuer() {
        return lender == null ? this : lender.issuer(region);
    }

    @Override
    public void close() {
        if (lender != null) {
            lender.close();
        }
        clients.values().forEach(S3Client::close);
    }

    private Fault explainByGet(String key, Fault ofHead) {
        try {
            get(key, "bytes=0-0").abort().run();
        } catch (Fault fault) {
            if (fault.kind() == Kind.NO_OBJECT) {
                knownToExist = true;
            }
            if (fault.kind() != Kind.PAST_END) {
                return fault;
            }
        }
        // The object has appeared in between, so the next HEAD finds it.
        knownToExist = true;
        return Fault.of(Kind.BUSY, ofHead);
    }

    /** For requests that need no object, where a bare 404 can only mean the bucket. */
    private <T> T callOnBucket(Function<S3Client, T> request) {
        try {
            return call(request);
        } catch (Fault fault) {
            throw fault.kind() == Kind.NO_OBJECT ? Fault.of(Kind.NO_BUCKET, fault) : fault;
        }
    }

    private <T> T call(Function<S3Client, T> request) {
        return call(request, region, true);
    }

    private <T> T call(Function<S3Client, T> request, String tried, boolean mayMove) {
        try {
            T result = request.apply(clients.computeIfAbsent(tried, connector));
            knownToExist = true;
            return result;
        } catch (AwsServiceException e) {
            String actual = regionNamedIn(e);
            if (actual == null || actual.equals(tried)) {
                throw fault(e);
            }
            if (!mayMove) {
                throw new Fault(Kind.REJECTED, "the bucket is in the region " + actual + "; set s3.region", e);
            }
            region = actual;
            return call(request, actual, false);
        } catch (RuntimeException e) {
            throw Fault.ofTransport(e);
        }
    }

    private static @Nullable String regionNamedIn(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        if (details == null || !List.of(301, 307, 400).contains(e.statusCode())) {
            return null;
        }
        Matcher expected = EXPECTED_REGION.matcher(String.valueOf(details.errorMessage()));
        if (expected.find()) {
            return expected.group(1);
        }
        return details.sdkHttpResponse()
                .firstMatchingHeader("x-amz-bucket-region")
                .filter(region -> region.matches("[a-z0-9-]+"))
                .orElse(null);
    }

    private Fault fault(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        String code = details == null ? null : details.errorCode();
        Kind kind = switch (String.valueOf(code)) {
            case "NoSuchBucket" -> Kind.NO_BUCKET;
            case "NoSuchUpload" -> Kind.NO_UPLOAD;
            case "ConditionalRequestConflict", "OperationAborted", "RequestTimeout", "BadDigest" -> Kind.BUSY;
            case "ExpiredToken", "InvalidToken", "TokenRefreshRequired", "InvalidSecurity" -> Kind.DENIED;
            // A large put that is turned away before its body loses the error code.
            default -> code == null && e.statusCode() == 409 ? Kind.BUSY : null;
        };
        return Fault.ofReply(e.statusCode(), code, details == null ? null : details.errorMessage(), kind, e);
    }

    /** Unlike {@code RequestBody.fromBytes}, this does not copy. */
    private static RequestBody body(byte[] content) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content), content.length, "application/octet-stream");
    }

    private static String md5(byte[] content) {
        return Base64.getEncoder().encodeToString(Digests.md5(content));
    }
}
