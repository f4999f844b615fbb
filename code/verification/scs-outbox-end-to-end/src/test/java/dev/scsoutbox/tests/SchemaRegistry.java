package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.scsoutbox.servers.Loopback;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;

/** Stands in for a schema registry: it gives each schema that is posted to it a number. */
public final class SchemaRegistry implements AutoCloseable {

    private final int port = Loopback.freePort();
    private final List<String> schemas = new CopyOnWriteArrayList<>();
    private volatile int status = 200;
    private HttpServer server;

    /** From now on, new schemas get this answer. */
    void answerWith(int code) {
        status = code;
    }

    /** Has the name and the property that a registry client's exception has. */
    public static final class RestClientException extends RuntimeException {
        private final int status;

        RestClientException(int status) {
            super("hunter2");
            this.status = status;
        }

        public int getStatus() {
            return status;
        }
    }

    String url() {
        return "http://" + Loopback.HOST + ":" + port;
    }

    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", exchange -> {
            String schema = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (!schemas.contains(schema)) {
                schemas.add(schema);
            }
            exchange.sendResponseHeaders(status, 1);
            exchange.getResponseBody().write(schemas.indexOf(schema));
            exchange.close();
        });
        server.start();
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop(0);
        }
    }

    /** Writes the schema's number and then the record, and fails as registries' serializers do. */
    public static final class AvroSerializer implements Serializer<IndexedRecord> {

        private final Map<Schema, Integer> numbers = new ConcurrentHashMap<>();
        private URI registry;

        @Override
        public void configure(Map<String, ?> config, boolean isKey) {
            registry = URI.create((String) config.get("schema.registry.url"));
        }

        @Override
        public byte[] serialize(String topic, IndexedRecord record) {
            if (record == null) {
                return null;
            }
            try {
                if (!numbers.containsKey(record.getSchema())) {
                    HttpRequest request = HttpRequest.newBuilder(registry)
                            .POST(HttpRequest.BodyPublishers.ofString(
                                    record.getSchema().toString()))
                            .build();
                    HttpResponse<byte[]> answer =
                            HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray());
                    if (answer.statusCode() != 200) {
                        throw new SerializationException(
                                "Error registering schema", new RestClientException(answer.statusCode()));
                    }
                    numbers.put(record.getSchema(), (int) answer.body()[0]);
                }
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                bytes.write(numbers.get(record.getSchema()));
                new SpecificDatumWriter<>(record.getSchema(), SpecificData.getForClass(record.getClass()))
                        .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
                return bytes.toByteArray();
            } catch (IOException | InterruptedException e) {
                throw new SerializationException("Could not serialize " + record, e);
            }
        }
    }
}
