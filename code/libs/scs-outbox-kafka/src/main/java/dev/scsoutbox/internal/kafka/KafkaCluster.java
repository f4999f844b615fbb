package dev.scsoutbox.internal.kafka;

import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;

/** What the relay keeps for one cluster, as one set of credentials sees it. */
record KafkaCluster(
        AdminConnection admin,
        ClusterView view,
        CleanupPolicies policies,
        TransactionSupport transactions,
        ReceiptTopic receiptTopic,
        ReceiptReader receipts)
        implements AutoCloseable {

    static KafkaCluster connect(Map<String, Object> connection, String receiptsTopic, ScheduledExecutorService timer) {
        AdminConnection admin = new AdminConnection(connection);
        ClusterView view = new ClusterView(admin, timer);
        ReceiptTopic topic = new ReceiptTopic(receiptsTopic, view, admin);
        return new KafkaCluster(
                admin,
                view,
                new CleanupPolicies(admin),
                new TransactionSupport(admin),
                topic,
                new ReceiptReader(topic.partition(), view, admin, connection));
    }

    /** Drops the connections. A later question opens new ones. */
    void disconnect() {
        admin.disconnect();
        receipts.close();
    }

    @Override
    public void close() {
        view.close();
        disconnect();
    }
}
