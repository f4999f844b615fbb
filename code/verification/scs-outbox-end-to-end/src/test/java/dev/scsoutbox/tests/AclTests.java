package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;

/** The rights that docs/exactly-once.md lists, on a broker that checks them. */
class AclTests extends EndToEnd {

    private static KafkaBroker broker;

    private final String once = newTopic();
    private final String receipts = topic + "-receipts";

    @BeforeAll
    static void startBroker() {
        broker = new KafkaBroker().withAcls().start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    /** Each row of the manual's table, as its resource and operation. */
    private static List<String> listedRights() throws IOException {
        return Files.readAllLines(Path.of("../../../docs/exactly-once.md")).stream()
                .filter(line -> line.matches("\\| (Each topic|The receipts topic|Transactional ids).*"))
                .map(line -> line.split("\\|"))
                .flatMap(cells -> Stream.of(cells[2].split(","))
                        .map(operation -> cells[1].strip().split(" ", 3)[1] + " " + operation.replaceAll("[` ]", "")))
                .toList();
    }

    private App start(List<String> rights) {
        broker.createTopics(List.of(topic, once), 1, Map.of("cleanup.policy", "compact"));
        broker.grant(rights.stream()
                .flatMap(right -> {
                    String[] parts = right.split(" ", 2);
                    AccessControlEntry entry = new AccessControlEntry(
                            "User:app",
                            "*",
                            AclOperation.fromString(parts[1].replace("Configs", "_Configs")),
                            AclPermissionType.ALLOW);
                    return (switch (parts[0]) {
                                case "topic" ->
                                    Stream.of(topic, once)
                                            .map(name ->
                                                    new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL));
                                case "receipts" ->
                                    Stream.of(new ResourcePattern(ResourceType.TOPIC, receipts, PatternType.LITERAL));
                                default ->
                                    Stream.of(new ResourcePattern(
                                            ResourceType.TRANSACTIONAL_ID, "scs-outbox-", PatternType.PREFIXED));
                            })
                            .map(resource -> new AclBinding(resource, entry));
                })
                .toList());
        App app = app().with(
                        "kafka.binder.brokers=" + Loopback.HOST + ":" + broker.relayedPort(),
                        "kafka.binder.configuration.security.protocol=SASL_PLAINTEXT",
                        "kafka.binder.configuration.sasl.mechanism=PLAIN",
                        "kafka.binder.configuration.sasl.jaas.config=" + PlainLoginModule.class.getName()
                                + " required username=\"app\" password=\"app\";",
                        "scs-outbox.kafka.exactly-once=" + once,
                        "scs-outbox.kafka.receipts-topic=" + receipts)
                .start();
        Stream.of(topic, once).forEach(name -> app.commit(name, keyed("k", "0")));
        return app;
    }

    @Test
    void theListedRightsAreEnough() throws IOException {
        App app = start(listedRights());

        awaitPending(0);
        await().untilAsserted(() -> assertThat(Stream.of(topic, once, receipts)
                        .map(name -> records(broker, name).size()))
                .containsExactly(1, 1, 2));
        assertThat(app.bean(OutboxOperations.class).status().fencing()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "topic DescribeConfigs, the right to DescribeConfigs, without fencing, 0",
        "ids Write, the right to Write the transactional ids, without fencing, 1",
        "receipts Read, the rights to Read and Write, may repeat, 1",
        "receipts Write, the rights to Read and Write, may repeat, 1",
        "receipts Create, the right to Create, may repeat, 1"
    })
    void aMissingRightIsNamed(String right, String named, String effect, int waiting, CapturedOutput log)
            throws IOException {
        assertThat(listedRights()).contains(right).hasSize(6);
        App app = start(
                listedRights().stream().filter(listed -> !listed.equals(right)).toList());

        await().untilAsserted(() -> assertThat(
                        app.bean(OutboxOperations.class).status().fencing())
                .hasSize(1 + waiting)
                .allSatisfy((name, note) -> assertThat(note).contains(named, name.equals(once) ? "wait" : effect)));
        awaitPending(waiting);
        await().untilAsserted(() -> assertThat(
                        Stream.of(topic, once).map(name -> records(broker, name).size()))
                .containsExactly(1, 1 - waiting));
        assertThat(log.getAll()).contains(named);
    }

    @Test
    void aTopicThatMayNotBeWrittenWaits(CapturedOutput log) throws IOException {
        start(listedRights().stream()
                .filter(listed -> !listed.equals("topic Write"))
                .toList());

        await().until(() -> store().holds() == 2);
        await().untilAsserted(() -> assertThat(log.getAll()).contains("TopicAuthorizationException"));
        assertThat(store().pending()).isEqualTo(2);
    }
}
