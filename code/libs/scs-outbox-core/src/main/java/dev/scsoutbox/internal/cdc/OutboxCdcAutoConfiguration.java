package dev.scsoutbox.internal.cdc;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Wires what CDC changes outside the store. */
@AutoConfiguration
@ConditionalOnOutbox
@EnableConfigurationProperties(CdcProperties.class)
public final class OutboxCdcAutoConfiguration {

    // The log is looked up late: the store may depend on beans that depend on StreamBridge.
    @Bean
    CdcMode outboxCdcMode(CdcProperties properties, ObjectProvider<ChangeLog> log) {
        return new CdcMode(properties, log::getIfAvailable);
    }

    @Bean
    @Lazy(false)
    CdcRestrictions outboxCdcRestrictions(
            CdcProperties properties, ListableBeanFactory beans, Environment environment) {
        return new CdcRestrictions(properties, beans, environment);
    }
}
