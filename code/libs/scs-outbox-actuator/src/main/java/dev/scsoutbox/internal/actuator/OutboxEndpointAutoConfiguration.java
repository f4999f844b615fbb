package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Wires the endpoint and the page, each only where it is exposed. */
@AutoConfiguration(afterName = "dev.scsoutbox.operations.OutboxOperationsAutoConfiguration")
@ConditionalOnClass({ConditionalOnAvailableEndpoint.class, WebEndpoint.class})
@ConditionalOnBean(OutboxOperations.class)
@EnableConfigurationProperties(HealthProperties.class)
@ImportRuntimeHints(EndpointHints.class)
public final class OutboxEndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    OutboxEndpoint outboxEndpoint(
            OutboxOperations operations, Outboxes outboxes, Readings<OutboxStatus> status, HealthProperties health) {
        return new OutboxEndpoint(operations, new Overview(outboxes, status, health.maxAge()));
    }

    @Bean
    Request.Collector outboxRequestCollector() {
        return new Request.Collector();
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    OutboxPageEndpoint outboxPageEndpoint(
            ObjectProvider<PathMappedEndpoints> paths, ObjectProvider<EndpointAccessResolver> access) {
        return new OutboxPageEndpoint(paths::getObject, access::getObject);
    }
}
