package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Fencing;
import java.util.Optional;
import org.apache.kafka.common.errors.AuthorizationException;
import org.springframework.core.NestedExceptionUtils;

/** Kafka's transactions for one topic. */
record KafkaFencing(
        KafkaSender sender,
        KafkaCluster cluster,
        KafkaOutboxProperties settings,
        String topic,
        Demand demand,
        boolean createsTopics)
        implements Fencing {

    /** Why the topic is sent to in transactions. */
    enum Demand {
        /** The topic's configuration can't be read, so the topic might be compacted. */
        UNKNOWN,
        COMPACTED,
        /** The binding has Kafka transactions of its own. */
        BINDER,
        EXACTLY_ONCE
    }

    @Override
    public boolean isRequired() {
        return demand == Demand.BINDER || demand == Demand.EXACTLY_ONCE;
    }

    @Override
    public Fencing.Session takeOver(String outboxId, boolean wantsReceipts) {
        if (demand == Demand.UNKNOWN) {
            throw new Fencing.Unavailable(
                    "the application lacks the right to DescribeConfigs of the topic, and so can't tell whether it is compacted");
        }
        cluster.transactions().require(cluster.view().get(topic));
        Optional<String> lacking = wantsReceipts
                ? cluster.receiptTopic().prepare(createsTopics)
                : Optional.of("a store of the application's own can't use receipts");
        if (lacking.isPresent() && demand == Demand.EXACTLY_ONCE) {
            throw new Fencing.Unavailable(lacking.get());
        }
        String id = settings.transactionalIdPrefix() + outboxId + "-" + topic;
        try {
            return new KafkaSession(sender, sender.takeOver(id, topic), cluster, id, lacking);
        } catch (RuntimeException e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof AuthorizationException) {
                throw new Fencing.Unavailable(
                        "the application lacks the right to Write the transactional ids that begin with "
                                + settings.transactionalIdPrefix());
            }
            throw KafkaFailures.classify(e);
        }
    }
}
