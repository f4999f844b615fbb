package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.BinderAdapter;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Checks a Kafka binding's settings and makes its route. */
final class KafkaBinderAdapter implements BinderAdapter, AutoCloseable {

    private final ApplicationContext context;
    private final OutboxProperties properties;
    private final KafkaOutboxProperties kafka;
    private final CdcProperties cdcSettings;
    private final CdcBindings cdc = new CdcBindings();
    private final Producers producers = new Producers();
    private final Queue<Runnable> cleanUps = new ConcurrentLinkedQueue<>();

    /** Bindings with equal producers share a sender, so their messages to one topic need not wait for each other. */
    private final Map<List<Object>, KafkaSender> senders = new ConcurrentHashMap<>();

    /** The clusters, by their connection settings. */
    private final Map<Map<String, Object>, KafkaCluster> clusters = new ConcurrentHashMap<>();

    /** One topic creator for each binder. */
    private final Map<Object, TopicCreator> creators = new ConcurrentHashMap<>();

    KafkaBinderAdapter(
            ApplicationContext context,
            OutboxProperties properties,
            KafkaOutboxProperties kafka,
            CdcProperties cdcSettings) {
        this.cdcSettings = cdcSettings;
        KafkaHooks.ALL.verify();
        this.context = context;
        this.properties = properties;
        this.kafka = kafka;
        if (cdcSettings.enabled() && !kafka.exactlyOnce().isEmpty()) {
            throw CdcProperties.unsupported("CDC delivers at least once", "Remove scs-outbox.kafka.exactly-once");
        }
    }

    @Override
    public boolean supports(OutputBinding binding) {
        return binding.binder() instanceof KafkaMessageChannelBinder;
    }

    @Override
    public boolean suitsExternalPublisher() {
        return true;
    }

    @Override
    public Route route(OutputBinding output) {
        OutboxConfigurationException.check(
                !kafka.lists(output.name()) || kafka.isExactlyOnce(output.destination()),
                "kafka.exactly-once",
                output.name(),
                "that binding's topic, " + output.destination());
        KafkaBinding binding = new KafkaBinding(output, context);
        ProducerSettings settings =
                new ProducerSettings(binding, properties.bindings().enforceProducerSync());
        if (cdcSettings.capture()) {
            cdc.check(binding);
        }
        Interceptors interceptors = new Interceptors(binding.producerConfig());
        Observers observers = new Observers(binding, interceptors);
        cleanUps.addAll(List.of(interceptors::close, observers.channels()::closeAll));
        KafkaRecords records = new KafkaRecords(
                binding.producerFactory(), new RecordLimits(binding), interceptors, kafka.lateSerializers());
        // A custom partitioner might put a retry on another partition, behind a later message.
        boolean pipelines = !records.hasPartitioner();
        KafkaCluster cluster = clusters.computeIfAbsent(
                AdminConnection.configFor(settings.config()),
                config -> KafkaCluster.connect(config, kafka.receiptsTopic(), producers.watchdog()));
        Sender sender = senders.computeIfAbsent(
                List.of(
                        output.binder(),
                        settings.config(),
                        settings.batchSize(),
                        pipelines,
                        binding.producerFactory().transactionCapable()),
                key -> new KafkaSender(producers, cluster, kafka, binding, settings, pipelines));
        Topics topics = new Topics(
                binding,
                observers,
                cluster.view(),
                creators.computeIfAbsent(output.binder(), binder -> new TopicCreator()));
        Partitioning partitioning = new Partitioning(
                binding, topics, cdcSettings.capture(), ((ConfigurableApplicationContext) context).getBeanFactory());
        return new KafkaRoute(
                binding,
                new KafkaFinisher(binding, partitioning, records, kafka, context),
                partitioning,
                records,
                observers,
                topics,
                sender,
                describe(output.destination(), pipelines));
    }

    private String describe(String topic, boolean pipelines) {
        if (!pipelines) {
            return "one message at a time per group, because it has a custom partitioner";
        }
        return cdcSettings.enabled() ? "by CDC" : "pipelined" + (kafka.isExactlyOnce(topic) ? ", exactly once" : "");
    }

    @Override
    public void close() {
        clusters.values().forEach(KafkaCluster::close);
        creators.values().forEach(TopicCreator::close);
        producers.close();
        cleanUps.forEach(Runnable::run);
    }
}
