package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.kafka.provisioning.KafkaTopicProvisioner;
import org.springframework.core.NestedExceptionUtils;

/**
 * Has a binder's provisioner create or adjust topics, all with one admin client. By itself, the provisioner would open
 * a client for each topic, and log its settings each time.
 */
final class TopicCreator implements AutoCloseable {
    private @Nullable AdminClient admin;

    void provision(KafkaBinding binding, String topic) {
        binding.bootstrapServers().requireReachable();
        AdminClient client = admin(binding.provisioner());
        try {
            binding.provision(client, topic);
        } catch (RuntimeException e) {
            if (!(NestedExceptionUtils.getMostSpecificCause(e) instanceof ApiException refusal)
                    || refusal instanceof RetriableException) {
                close();
            }
            throw SendFailure.of(Hold.Reason.UNREACHABLE, e);
        }
    }

    @Override
    public synchronized void close() {
        if (admin != null) {
            admin.close(AdminConnection.CLOSE_TIMEOUT);
            admin = null;
        }
    }

    /** The client stays open, so it is set up not to log every attempt to reconnect during an outage. */
    private synchronized AdminClient admin(KafkaTopicProvisioner provisioner) {
        if (admin == null) {
            Map<String, Object> config = new HashMap<>(provisioner.getAdminClientProperties());
            ProducerSettings.quietReconnects(config::get).forEach(config::put);
            admin = AdminClient.create(config);
        }
        return admin;
    }
}
