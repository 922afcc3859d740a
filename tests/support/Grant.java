import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.common.acl.*;
import org.apache.kafka.common.resource.*;

/** Arguments: a broker, a password, and rights as USER,RESOURCE_TYPE,NAME_PREFIX,OPERATION. Makes the users too. */
public class Grant {
    public static void main(String[] arguments) throws Exception {
        List<String[]> rights = List.of(arguments).stream().skip(2).map(right -> right.split(",")).toList();
        ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", arguments[0]))) {
            admin.alterUserScramCredentials(rights.stream().map(right -> right[0]).distinct()
                    .<UserScramCredentialAlteration>map(user -> new UserScramCredentialUpsertion(user, scram, arguments[1]))
                    .toList()).all().get();
            admin.createAcls(rights.stream().map(right -> new AclBinding(
                    new ResourcePattern(ResourceType.fromString(right[1]), right[2], PatternType.PREFIXED),
                    new AccessControlEntry("User:" + right[0], "*", AclOperation.fromString(right[3]), AclPermissionType.ALLOW)))
                    .toList()).all().get();
        }
    }
}
