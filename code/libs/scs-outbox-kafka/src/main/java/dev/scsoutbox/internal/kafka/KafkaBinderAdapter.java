package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.BinderAdapter;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.RecordWriter;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaProducerProperties;
import org.springframework.context.ApplicationContext;

/** Checks a Kafka binding's settings and chooses its sender. */
final class KafkaBinderAdapter implements BinderAdapter, AutoCloseable {

    private final ApplicationContext context;
    private final OutboxProperties properties;
    private final CdcBindings cdc = new CdcBindings();
    private final ProducerPool producers = new ProducerPool();

    /** Bindings with equal producers share a sender, so their messages to one topic need not wait for each other. */
    private final Map<List<Object>, PipelinedSender> senders = new ConcurrentHashMap<>();

    KafkaBinderAdapter(ApplicationContext context, OutboxProperties properties) {
        this.context = context;
        this.properties = properties;
    }

    @Override
    public boolean supports(OutputBinding binding) {
        return binding.binder() instanceof KafkaMessageChannelBinder;
    }

    @Override
    public Route route(OutputBinding output) {
        KafkaBinding binding = new KafkaBinding(output, context);
        ProducerSettings settings =
                new ProducerSettings(binding, properties.bindings().enforceProducerSync());
        MessageKeys keys = new MessageKeys(binding, context);
        RecordFactory records = new RecordFactory(binding);
        RecordWriter writer = properties.cdc().capture() ? cdc.writerFor(binding, records) : null;

        // From here on the properties are those of the relay's own binds.
        KafkaProducerProperties extension = binding.extension();
        extension.setSync(true);
        extension.setMessageKeyExpression(null);
        Map<String, String> configuration = new HashMap<>(extension.getConfiguration());
        configuration.putAll(settings.overrides());
        extension.setConfiguration(configuration);

        Optional<String> needsHandler = binding.reasonToUseHandler();
        Sender sender = needsHandler.isPresent()
                ? new HandlerSender(binding)
                : senders.computeIfAbsent(
                        List.of(output.binder(), settings.pipelined(), settings.batchSize()),
                        key -> new PipelinedSender(producers, binding, settings));
        String description = needsHandler
                .map(reason -> "one message at a time per group, through the binder, because it has " + reason)
                .orElse(properties.cdc().enabled() ? "by CDC" : "pipelined");
        return new KafkaRoute(binding, keys, records, writer, sender, description);
    }

    @Override
    public void close() {
        producers.close();
    }
}
