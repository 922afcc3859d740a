package pagetrail.connect;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Lists a page of keys a poll. Each key is a source partition whose offset is its ETag, so a restart repeats none. */
public final class S3ReferenceTask extends SourceTask {
    private static final Schema REFERENCE = SchemaBuilder.struct()
            .name("pagetrail.Reference")
            .field("bucket", Schema.STRING_SCHEMA)
            .field("key", Schema.STRING_SCHEMA)
            .field("etag", Schema.STRING_SCHEMA)
            .field("user", Schema.OPTIONAL_STRING_SCHEMA)
            .field("collection", Schema.OPTIONAL_STRING_SCHEMA)
            .field("flow", Schema.OPTIONAL_STRING_SCHEMA)
            .build();

    private static final Set<String> CLUTTER = Set.of("thumbs.db", "desktop.ini", "__macosx");
    private static final long LONGEST_POLL_MS = 500;

    /** Connect stores offsets only now and then, so they lag behind what this task has emitted. */
    private final Map<String, String> etags = new HashMap<>();

    private AbstractConfig config;
    private String bucket;
    private S3Client s3;
    private StsClient sts;
    private String nextPage;
    private long nextListingAt;

    @Override
    public void start(Map<String, String> settings) {
        config = new AbstractConfig(S3ReferenceConnector.CONFIG, settings, false);
        bucket = config.getString("s3.bucket");
        Region region = Region.of(config.getString("s3.region"));
        S3ClientBuilder builder = S3Client.builder().region(region)
                .credentialsProvider(config.getString("s3.role.arn") == null ? credentials() : role(region));
        if (config.getString("s3.endpoint") != null) {
            builder.endpointOverride(URI.create(config.getString("s3.endpoint")))
                    .forcePathStyle(config.getString("s3.addressing.style").equals("path"));
        }
        s3 = builder.build();
    }

    /** The role is assumed at the first listing, and again before its credentials expire. */
    private AwsCredentialsProvider role(Region region) {
        StsClientBuilder builder = StsClient.builder().region(region).credentialsProvider(credentials());
        String endpoint = config.getString(config.getString("sts.endpoint") == null ? "s3.endpoint" : "sts.endpoint");
        if (endpoint != null) {
            builder.endpointOverride(URI.create(endpoint));
        }
        sts = builder.build();
        Password externalId = config.getPassword("s3.role.external.id");
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(config.getString("s3.role.arn"))
                        .roleSessionName("pagetrail-s3-source")
                        .externalId(externalId == null ? null : externalId.value()))
                .build();
    }

    private AwsCredentialsProvider credentials() {
        if (config.getString("s3.access.key") != null && config.getPassword("s3.secret.key") != null) {
            return StaticCredentialsProvider.create(AwsBasicCredentials.create(
                    config.getString("s3.access.key"), config.getPassword("s3.secret.key").value()));
        }
        if (config.getBoolean("s3.default.credentials")) {
            return DefaultCredentialsProvider.builder().build();
        }
        throw new ConfigException("Set s3.access.key and s3.secret.key, or s3.default.credentials=true.");
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
        long wait = nextListingAt - System.currentTimeMillis();
        if (wait > 0) {
            Thread.sleep(Math.min(wait, LONGEST_POLL_MS)); // Connect can stop a task only between two polls.
            return null;
        }
        List<S3Object> objects = listPage().stream().filter(object -> isDocument(object.key())).toList();
        recallOffsets(objects);
        List<SourceRecord> records = new ArrayList<>();
        for (S3Object object : objects) {
            if (!object.eTag().equals(etags.put(object.key(), object.eTag()))) {
                records.add(reference(object));
            }
        }
        return records;
    }

    private List<S3Object> listPage() {
        String page = nextPage;
        nextPage = null;
        try {
            ListObjectsV2Response listing = s3.listObjectsV2(request -> request.bucket(bucket)
                    .prefix(config.getString("s3.prefix"))
                    .encodingType(EncodingType.URL)
                    .continuationToken(page));
            nextPage = listing.nextContinuationToken();
            return listing.contents();
        } catch (SdkException error) {
            String reason = "Cannot list the bucket " + bucket + ": " + error.getMessage();
            boolean refused = error instanceof AwsServiceException answer
                    && Set.of(301, 403, 404).contains(answer.statusCode());
            throw refused ? new ConnectException(reason, error) : new RetriableException(reason, error);
        } finally {
            if (nextPage == null) {
                nextListingAt = System.currentTimeMillis() + config.getLong("poll.interval.ms");
            }
        }
    }

    /** Folder markers, and the files that systems and editors leave behind, are no documents. */
    private boolean isDocument(String key) {
        String below = key.substring(config.getString("s3.prefix").lastIndexOf('/') + 1);
        return Arrays.stream(below.split("/", -1)).noneMatch(part -> part.startsWith(".") || part.startsWith("~$")
                || CLUTTER.contains(part.toLowerCase(Locale.ROOT))) && !key.endsWith("/");
    }

    private void recallOffsets(List<S3Object> objects) {
        List<Map<String, String>> unknown =
                objects.stream().map(S3Object::key).filter(key -> !etags.containsKey(key)).map(this::partition).toList();
        if (!unknown.isEmpty()) {
            context.offsetStorageReader().offsets(unknown).forEach((partition, offset) -> {
                if (offset != null) {
                    etags.put(partition.get("uri").substring(uri("").length()), (String) offset.get("etag"));
                }
            });
        }
    }

    private String uri(String key) {
        return "s3://" + bucket + "/" + key;
    }

    /** One entry only: Connect compares partitions as serialised, and a map's order may differ between runs. */
    private Map<String, String> partition(String key) {
        return Map.of("uri", uri(key));
    }

    private SourceRecord reference(S3Object object) {
        Struct value = new Struct(REFERENCE).put("bucket", bucket).put("key", object.key()).put("etag", object.eTag());
        for (String field : List.of("user", "collection", "flow")) {
            value.put(field, config.getString(field));
        }
        return new SourceRecord(partition(object.key()), Map.of("etag", object.eTag()), config.getString("topic"),
                Schema.STRING_SCHEMA, uri(object.key()), REFERENCE, value);
    }

    @Override
    public void stop() {
        if (s3 != null) {
            s3.close();
        }
        if (sts != null) {
            sts.close();
        }
    }

    @Override
    public String version() {
        return S3ReferenceConnector.VERSION;
    }
}
