package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Technology;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.Assert;

/** Traces, with Micrometer Tracing and Brave. */
class TracingTests extends EndToEnd {

    private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();

    @Override
    App.Builder app() {
        SpanHandler collector = new SpanHandler() {
            @Override
            public boolean end(brave.propagation.TraceContext context, MutableSpan span, SpanHandler.Cause cause) {
                return spans.add(span);
            }
        };
        return super.app()
                .using(Technology.METRICS)
                .using(Technology.TRACING)
                .bean("collector", SpanHandler.class, collector)
                .with("management.tracing.sampling.probability=1");
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "true,true"})
    void eachRecordOfAPageContinuesItsOwnTraceAfterARestart(boolean binderObserves, boolean withAnErrorChannel) {
        App.Builder builder = app().with(
                        "kafka.binder.enable-observation=" + binderObserves,
                        "stream.bindings.out.producer.error-channel-enabled=" + withAnErrorChannel);
        List<String> traces;
        try (App first = builder.captureOnly().start()) {
            traces = List.of(request(first), request(first));
        }
        builder.with("scs-outbox.publishing.enabled=true").start();
        awaitPending(0);

        for (int i = 0; i < 2; i++) {
            String trace = traces.get(i);
            MutableSpan capture = only("outbox.capture", trace);
            MutableSpan publish = only("outbox.publish", trace);
            assertThat(spans).anyMatch(span -> span.id().equals(capture.parentId()));
            assertThat(publish.parentId()).isEqualTo(capture.id());
            assertThat(publish.tags()).containsEntry("messaging.destination.name", topic);
            assertThat(records(topic).get(i).headers().headers("traceparent"))
                    .singleElement()
                    .satisfies(header -> assertThat(new String(header.value(), UTF_8))
                            .isEqualTo("00-" + trace + "-" + publish.id() + "-01"));
        }
        assertThat(spans)
                .extracting(MutableSpan::traceId)
                .as("polls make no spans")
                .isSubsetOf(traces);
    }

    @Test
    void keepsSamplingAndIgnoresACorruptContext() {
        App unsampled = app().captureOnly()
                .with("management.tracing.sampling.probability=0")
                .start();
        String trace = request(unsampled);
        request(unsampled);
        request(unsampled);
        List<String> ids = store().ids();
        String stored = store().headers(ids.get(1)).split("\"", -1)[3];
        String spoilt = new String(Base64.getDecoder().decode(stored), StandardCharsets.ISO_8859_1)
                .replaceAll("00-\\w{32}-", "n".repeat(36));
        store().setHeaders(
                        ids.get(1),
                        store().headers(ids.get(1))
                                .replace(
                                        stored,
                                        Base64.getEncoder()
                                                .encodeToString(spoilt.getBytes(StandardCharsets.ISO_8859_1))));
        store().setHeaders(ids.get(2), """
                {"scs-outbox-types":{},"scs-outbox-serialization-engine":"none","scs-outbox-trace":{"id":"ab","headers":7}}""");

        app().start();
        assertThat(drained(topic)).hasSize(3);
        assertThat(header(records(topic).get(0), "traceparent"))
                .startsWith("00-" + trace)
                .endsWith("-00");
    }

    @Test
    void aFailureNamesItsTraceUnlessTracingIsOff(CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().start();
        String trace = request(app);
        await().until(() -> log.getAll().contains("(trace " + trace + ")"));
        assertThat(app.bean(OutboxOperations.class).held(ListRequest.FIRST))
                .extracting(HeldMessage::traceId)
                .containsExactly(trace);
        assertThat(spans).anyMatch(span -> span.name().equals("outbox.publish") && span.error() != null);

        String untraced = request(app().with("scs-outbox.tracing.enabled=false").start());
        assertThat(spans)
                .noneMatch(
                        span -> span.traceId().equals(untraced) && span.name().startsWith("outbox."));
    }

    /** Sends a message that has inherited another trace's header, and returns the request's trace id. */
    private static String request(App app) {
        return Observation.createNotStarted("request", app.bean(ObservationRegistry.class))
                .observe(() -> {
                    app.commit(
                            "out",
                            MessageBuilder.withPayload(new byte[1])
                                    .setHeader("tracestate", "old=1")
                                    .setHeader("TraceParent", "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01")
                                    .build());
                    return app.bean(Tracer.class).currentSpan().context().traceId();
                });
    }

    private MutableSpan only(String name, String trace) {
        List<MutableSpan> found = spans.stream()
                .filter(span -> name.equals(span.name()) && span.traceId().equals(trace))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerThatThrowsCostsOnlyTheSpan(boolean atTheStart, CapturedOutput log) {
        ObservationHandler<Observation.Context> failing = new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return String.valueOf(context.getName()).startsWith("outbox.");
            }

            @Override
            public void onStart(Observation.Context context) {
                Assert.state(!atTheStart || context.getName().equals("outbox.capture"), "hunter2");
            }

            @Override
            public void onStop(Observation.Context context) {
                throw new IllegalStateException("hunter2");
            }
        };
        App app = app().bean("failing", ObservationHandler.class, failing).start();

        String trace = request(app);

        assertThat(drained(topic)).hasSize(1);
        assertThat(header(records(topic).get(0), "traceparent")).contains(trace);
        assertThat(log).containsOnlyOnce("without their spans").doesNotContain("hunter2");
    }
}
