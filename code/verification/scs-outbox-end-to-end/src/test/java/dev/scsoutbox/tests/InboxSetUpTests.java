package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.inbox.Inbox;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.messaging.handler.annotation.Header;

/** Which consumers the inbox covers. */
class InboxSetUpTests extends EndToEnd {

    static class Listener {

        final List<String> handled = new CopyOnWriteArrayList<>();
        final AtomicInteger deliveries = new AtomicInteger();
        private final Inbox inbox;

        Listener(Inbox inbox) {
            this.inbox = inbox;
        }

        @KafkaListener(topics = "${listened}", groupId = "${listened}")
        void on(String text, @Header("scs-outbox-id") byte[] id) {
            inbox.once("listener", id, () -> handled.add(text));
            deliveries.incrementAndGet();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "consume, stream.bindings.consume-in-0.group=, has no group",
        "reactive, unused=, reactive",
        "consume, stream.pollable-source=polled, polled"
    })
    void refusesAConsumerThatItCannotCover(String function, String setting, String why) {
        App.Builder builder = app().source(CaptureTests.Functions.class)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=" + function,
                        "stream.bindings." + function + "-in-0.group=g",
                        setting)
                .binding(function + "-in-0", topic);
        assertThat(builder.failure()).contains(why, "scs-outbox.inbox.exclusions");
        assertThat(builder.with("scs-outbox.inbox.exclusions=regex:.*")
                        .start()
                        .context()
                        .isRunning())
                .isTrue();
        assertThat(builder.with("scs-outbox.inbox.exclusions=mistyped").failure())
                .contains("scs-outbox.inbox.exclusions lists");
    }

    @Test
    void makesAPlainListenerIdempotent() {
        App app = app().source(Listener.class)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "listened=" + topic,
                        "spring.kafka.bootstrap-servers=" + KAFKA.address(),
                        "spring.kafka.consumer.auto-offset-reset=earliest")
                .start();
        app.commit("out", "0");
        awaitPending(0);
        ConsumerRecord<byte[], byte[]> first = records(topic).get(0);
        InboxTests.produce(new ProducerRecord<>(topic, 0, first.key(), first.value(), first.headers()));

        await().until(() -> app.bean(Listener.class).deliveries.get() == 2);
        assertThat(app.bean(Listener.class).handled).containsExactly("0");
    }
}
