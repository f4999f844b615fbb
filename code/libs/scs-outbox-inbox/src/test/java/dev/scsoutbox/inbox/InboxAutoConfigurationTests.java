package dev.scsoutbox.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.jdbc.core.JdbcTemplate;

class InboxAutoConfigurationTests {

    private static final String ENABLED = "scs-outbox.inbox.enabled=true";

    @Test
    void isOffByDefault() {
        Contexts.withoutAStore()
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Inbox.class));
    }

    @Test
    void usesTheTableThatItIsToldToAndNeedsNoMongoDb() {
        Contexts.withoutAStore()
                .withClassLoader(new FilteredClassLoader("com.mongodb"))
                .withPropertyValues(ENABLED, "scs-outbox.inbox.jdbc.table-name=seen")
                .run(context -> {
                    assertThat(Stream.of("a", "a")
                                    .map(id -> context.getBean(Inbox.class).once("consumer", id, () -> {})))
                            .containsExactly(true, false);
                    assertThat(context.getBean(JdbcTemplate.class).queryForList("SELECT ID FROM seen", String.class))
                            .containsExactly("a");
                });
    }

    @Test
    void namesAStoreThatHasNoInbox() {
        Contexts.withOwnStore().withPropertyValues(ENABLED).run(Contexts.failWith("has no inbox"));
    }
}
