package pagetrail.connect;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.NonEmptyString;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.apache.kafka.common.config.ConfigDef.ValidString;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.SourceConnector;

/** Emits a reference for each new or changed object in a bucket. It only lists: it never reads or deletes one. */
public final class S3ReferenceConnector extends SourceConnector {
    static final String VERSION = "1";

    static final ConfigDef CONFIG = new ConfigDef()
            .define("topic", Type.STRING, "documents", new NonEmptyString(), Importance.HIGH, "With its prefix, if any.")
            .define("s3.bucket", Type.STRING, ConfigDef.NO_DEFAULT_VALUE, new NonEmptyString(), Importance.HIGH,
                    "The bucket to list.")
            .define("s3.prefix", Type.STRING, "", Importance.MEDIUM, "Only keys that start with this.")
            .define("s3.endpoint", Type.STRING, null, Importance.MEDIUM, "For a server other than AWS.")
            .define("s3.addressing.style", Type.STRING, "path", ValidString.in("path", "virtual"), Importance.LOW,
                    "With s3.endpoint, whether the bucket is named in the path or in the host.")
            .define("s3.region", Type.STRING, "us-east-1", Importance.MEDIUM, "The bucket's region.")
            .define("s3.access.key", Type.STRING, null, Importance.HIGH, "The access key.")
            .define("s3.secret.key", Type.PASSWORD, null, Importance.HIGH, "The secret key.")
            .define("s3.default.credentials", Type.BOOLEAN, false, Importance.MEDIUM,
                    "Without keys, use the AWS SDK's chain, which includes the instance's role.")
            .define("s3.role.arn", Type.STRING, null, Importance.MEDIUM, "A role to assume with those credentials.")
            .define("s3.role.external.id", Type.PASSWORD, null, Importance.LOW, "If the role's trust policy has one.")
            .define("sts.endpoint", Type.STRING, null, Importance.LOW, "Where to assume it. By default s3.endpoint.")
            .define("poll.interval.ms", Type.LONG, 10_000L, Range.atLeast(100), Importance.MEDIUM,
                    "The pause between two listings.")
            .define("user", Type.STRING, null, Importance.MEDIUM, "The tenant that the documents belong to.")
            .define("collection", Type.STRING, null, Importance.MEDIUM, "The collection that they go into.")
            .define("flow", Type.STRING, null, Importance.MEDIUM, "The flow that processes them.");

    private Map<String, String> settings;

    @Override
    public void start(Map<String, String> settings) {
        this.settings = settings;
    }

    /** A listing cannot be shared out, so there is one task. To list in parallel, run a connector for each prefix. */
    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return List.of(settings);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return S3ReferenceTask.class;
    }

    @Override
    public ConfigDef config() {
        return CONFIG;
    }

    @Override
    public String version() {
        return VERSION;
    }

    @Override
    public void stop() {}
}
