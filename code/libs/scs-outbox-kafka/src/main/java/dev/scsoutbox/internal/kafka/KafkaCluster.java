package dev.scsoutbox.internal.kafka;

import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;

/** What the relay keeps for one cluster, as one set of credentials sees it. */
record KafkaCluster(
        ClusterView view,
        CleanupPolicies policies,
        TransactionSupport transactions,
        ReceiptTopic receiptTopic,
        ReceiptReader receipts)
        implements AutoCloseable {

    static KafkaCluster connect(Map<String, Object> connection, String receiptsTopic, ScheduledExecutorService timer) {
        ClusterView view = new ClusterView(connection, timer);
        ReceiptTopic topic = new ReceiptTopic(receiptsTopic, view);
        return new KafkaCluster(
                view,
                new CleanupPolicies(view),
                new TransactionSupport(view),
                topic,
                new ReceiptReader(topic.partition(), view, connection));
    }

    /** Drops the connections. A later question opens new ones. */
    void disconnect() {
        view.disconnect();
        receipts.close();
    }

    @Override
    public void close() {
        view.close();
        receipts.close();
    }
}
