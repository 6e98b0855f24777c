package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.firth.storage.Fault.Kind;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A container behind the Blob API. A hierarchical account shows each folder there as an empty, marked blob. */
final class AzureBucket implements Bucket {
    private static final String FOLDER_MARK = "hdi_isfolder";
    private static final HttpHeaderName FOLDER_HEADER = HttpHeaderName.fromString("x-ms-meta-" + FOLDER_MARK);
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
    private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
    private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");

    private final BlobContainerClient container;
    private final BucketSettings settings;
    private final boolean listsFromKey;

    AzureBucket(BlobContainerClient container, BucketSettings settings, boolean listsFromKey) {
        this.container = container;
        this.settings = settings;
        this.listsFromKey = listsFromKey;
    }

    @Override
    public Entry head(String key) {
        return call(() -> {
            BlobProperties blob = blob(key).getProperties();
            if (isFolder(blob.getMetadata())) {
                throw folder();
            }
            return new Entry(
                    key, blob.getBlobSize(), blob.getLastModified().toInstant().toEpochMilli());
        });
    }

    /** Goes through the pipeline itself, because the SDK's downloads buffer whole blocks and retry on their own. */
    @Override
    public Body get(String key, String range) {
        HttpResponse reply = call(() -> container
                .getHttpPipeline()
                .sendSync(
                        new HttpRequest(HttpMethod.GET, blob(key).getBlobUrl())
                                .setHeader(
                                        VERSION, container.getServiceVersion().getVersion())
                                // Without it, the shared key policy signs the word "null".
                                .setHeader(HttpHeaderName.CONTENT_LENGTH, "0")
                                .setHeader(RANGE, range),
                        Context.NONE));
        InputStream stream = call(() -> reply.getBodyAsBinaryData().toStream());
        boolean folder = Boolean.parseBoolean(reply.getHeaderValue(FOLDER_HEADER));
        if (folder || (reply.getStatusCode() != 200 && reply.getStatusCode() != 206)) {
            reply.close();
            Fault fault = folder ? folder() : fault(reply, null);
            if (fault.kind() == Kind.PAST_END) {
                // A folder has no bytes either, and only its properties tell it from an empty blob.
                head(key);
            }
            throw fault;
        }
        String length = reply.getHeaderValue(HttpHeaderName.CONTENT_LENGTH);
        return new Body(
                stream,
                reply::close,
                reply.getHeaderValue(HttpHeaderName.CONTENT_RANGE),
                length == null ? null : Long.valueOf(length),
                reply.getHeaderValue(HttpHeaderName.ETAG));
    }

    @Override
    public Page list(String prefix, boolean deep, @Nullable String startAfter, @Nullable String token) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix.isEmpty() ? null : prefix)
                .setStartFrom(listsFromKey ? startAfter : null)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return call(() -> {
            PagedResponse<BlobItem> page = (deep
                            ? container.listBlobs(options, token, null)
                            : container.listBlobsByHierarchy("/", options, null))
                    .iterableByPage(token)
                    .iterator()
                    .next();
            List<Entry> entries = new ArrayList<>();
            for (BlobItem item : page.getValue()) {
                if (!Boolean.TRUE.equals(item.isPrefix()) && !isFolder(item.getMetadata())) {
                    BlobItemProperties blob = item.getProperties();
                    entries.add(new Entry(
                            item.getName(),
                            blob.getContentLength(),
                            blob.getLastModified().toInstant().toEpochMilli()));
                }
            }
            String next = page.getContinuationToken();
            return new Page(
                    entries,
                    page.getValue().stream()
                            .filter(item -> Objects.equals(item.isPrefix(), true))
                            .map(BlobItem::getName)
                            .toList(),
                    next == null || next.isEmpty() ? null : next);
        });
    }

    @Override
    public void put(String key, byte[] content, boolean ifAbsent) {
        BlockBlobSimpleUploadOptions options = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
                .setContentMd5(Digests.md5(content))
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch(ifAbsent ? "*" : null));
        call(() -> blob(key).uploadWithResponse(options, null, sending(content)));
    }

    @Override
    public Upload startUpload(String key) {
        // Block ids are shared by all who write this blob, so each upload has its own, all of one length.
        String upload = UUID.randomUUID().toString();
        Map<Integer, String> blocks = new TreeMap<>();
        return new Upload() {
            @Override
            public void send(int number, byte[] part) {
                String id = Base64.getEncoder().encodeToString((upload + (100_000 + number)).getBytes(UTF_8));
                BlockBlobStageBlockOptions options =
                        new BlockBlobStageBlockOptions(id, BinaryData.fromBytes(part)).setContentMd5(Digests.md5(part));
                call(() -> blob(key).stageBlockWithResponse(options, null, sending(part)));
                blocks.put(number, id);
            }

            @Override
            public void complete() {
                call(() -> blob(key).commitBlockList(List.copyOf(blocks.values()), true));
            }

            @Override
            public void abort() {
                // Azure has no such request. It drops uncommitted blocks after a week.
            }
        };
    }

    @Override
    public void delete(String key) {
        call(() -> blob(key).deleteWithResponse(null, null, null, Context.NONE));
    }

    @Override
    public void close() {
        // The JDK's HTTP client has no close before Java 21. Its daemon threads end once it is unreachable.
    }

    private BlockBlobClient blob(String key) {
        return container.getBlobClient(key).getBlockBlobClient();
    }

    /** The JDK client's wait for a reply includes the time to send the body. */
    private Context sending(byte[] body) {
        return new Context("azure-response-timeout", settings.timeout(body.length));
    }

    private static <T> T call(Supplier<T> request) {
        try {
            return request.get();
        } catch (HttpResponseException e) {
            throw e.getResponse() == null ? Fault.ofTransport(e) : fault(e.getResponse(), e);
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof InterruptedException) {
                    // The SDK wraps an interrupt and leaves the flag clear.
                    Thread.currentThread().interrupt();
                }
            }
            throw Fault.ofTransport(e);
        }
    }

    private static Fault fault(HttpResponse reply, @Nullable Throwable cause) {
        String code = reply.getHeaderValue(ERROR_CODE);
        Kind kind = switch (String.valueOf(code)) {
            case "ContainerNotFound", "FilesystemNotFound", "ContainerBeingDeleted" -> Kind.NO_BUCKET;
            case "BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet" -> Kind.TAKEN;
            case "InvalidBlockList" -> Kind.NO_UPLOAD;
            case "Md5Mismatch" -> Kind.BUSY;
            case "DirectoryIsNotEmpty" -> Kind.NO_OBJECT;
            case "InvalidAuthenticationInfo", "NoAuthenticationInformation", "PublicAccessNotPermitted" -> Kind.DENIED;
            // The answer to an anonymous caller who may not know whether the blob exists.
            case "ResourceNotFound" -> Kind.DENIED;
            // Other 412s are about leases, not about the condition.
            default -> reply.getStatusCode() == 412 && code != null ? Kind.REJECTED : null;
        };
        return Fault.ofReply(reply.getStatusCode(), code, null, kind, cause);
    }

    private static boolean isFolder(@Nullable Map<String, String> metadata) {
        return metadata != null
                && metadata.entrySet().stream()
                        .anyMatch(e -> e.getKey().equalsIgnoreCase(FOLDER_MARK) && Boolean.parseBoolean(e.getValue()));
    }

    private static Fault folder() {
        return new Fault(Kind.NO_OBJECT, "it is a folder");
    }
}
