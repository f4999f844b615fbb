package dev.scsoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.capture.MessageWriter;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.schedule.OutboxSchedule;
import java.util.Optional;
import net.javacrumbs.shedlock.core.LockProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.stream.binding.BindingService;

class CoreAutoConfigurationTests {

    @Test
    void byDefaultItCapturesPublishesAndMovesScheduledMessages() {
        Contexts.withOwnStore()
                .run(context -> assertThat(context)
                        .hasSingleBean(MessageWriter.class)
                        .hasSingleBean(LocalRelay.class)
                        .hasSingleBean(OutboxOperations.class)
                        .hasSingleBean(OutboxSchedule.class)
                        .hasSingleBean(Routes.class)
                        .hasBean("outboxMovers")
                        .getBean(BindingService.class)
                        .extracting(bean -> bean.getClass().getSimpleName())
                        .isEqualTo("OutboxBindingService"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "OFF", " no "})
    void turnedOffItLeavesStreamAlone(String off) {
        Contexts.withoutAStore().withPropertyValues("scs-outbox.enabled=" + off).run(context -> {
            assertThat(context).getBean(BindingService.class).isExactlyInstanceOf(BindingService.class);
            assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.startsWith("outbox"));
        });
    }

    @Test
    void anInstanceThatOnlyCapturesHasNoRelayAndNoMover() {
        Contexts.withOwnStore()
                .withPropertyValues("scs-outbox.publishing.enabled=false")
                .run(context -> assertThat(context)
                        .hasSingleBean(MessageWriter.class)
                        .doesNotHaveBean(LocalRelay.class)
                        .doesNotHaveBean("outboxMovers"));
    }

    @Test
    void theOwnerIsThePropertyOrElseTheApplicationsName() {
        ApplicationContextRunner named = Contexts.withOwnStore().withPropertyValues("spring.application.name=Shop");
        named.run(context -> assertThat(
                        context.getBean(Outboxes.class).current().ownership().application())
                .isEqualTo("shop"));
        named.withPropertyValues("scs-outbox.owner=store")
                .run(context -> assertThat(context.getBean(Outboxes.class)
                                .current()
                                .ownership()
                                .application())
                        .isEqualTo("store"));
    }

    @Test
    void theApplicationsLockProviderWins() {
        LockProvider own = request -> Optional.empty();
        Contexts.withOwnStore()
                .withBean(LockProvider.class, () -> own)
                .run(context -> assertThat(((OutboxLock) context.getBean("outboxLocks", PerOutbox.class)
                                        .of(context.getBean(Outboxes.class).current()))
                                .provider())
                        .isSameAs(own));
    }

    @Test
    void whatIsMissingIsNamed() {
        Contexts.withoutAStore().run(Contexts.failWith("has no store", "scs-outbox-jdbc-starter"));
        Contexts.withOwnStore()
                .withPropertyValues("scs-outbox.cdc.enabled=true")
                .run(Contexts.failWith("not in PostgreSQL"));
        Contexts.withOwnStore()
                .withPropertyValues("scs-outbox.schedule.poll-interval=0")
                .run(Contexts.failWith("schedule.poll-interval", "a positive duration"));
    }
}
