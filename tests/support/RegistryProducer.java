import io.apicurio.registry.serde.avro.AvroKafkaSerializer;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends a record through Apicurio's serializer, which registers its schema.
 * Arguments: brokers, topic, key, schema, the record in Avro's JSON, and the serializer's settings as name=value.
 */
public class RegistryProducer {
    public static void main(String[] arguments) throws Exception {
        Schema schema = new Schema.Parser().parse(arguments[3]);
        var json = DecoderFactory.get().jsonDecoder(schema, arguments[4]);
        GenericRecord record = new GenericDatumReader<GenericRecord>(schema).read(null, json);
        Map<String, Object> settings = new HashMap<>(Map.of(
                "bootstrap.servers", arguments[0],
                "key.serializer", StringSerializer.class,
                "value.serializer", AvroKafkaSerializer.class));
        for (int at = 5; at < arguments.length; at++) {
            String[] setting = arguments[at].split("=", 2);
            settings.put("apicurio.registry." + setting[0], setting[1]);
        }
        try (var producer = new KafkaProducer<String, GenericRecord>(settings)) {
            producer.send(new ProducerRecord<>(arguments[1], arguments[2], record)).get();
        }
    }
}
