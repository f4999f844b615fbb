package dev.scsoutbox.internal.archive.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;

/** What needs no server. The end-to-end suites have the rest. */
class MongoArchiveAutoConfigurationTests {

    @Test
    void isOffByDefault() {
        Contexts.withOwnStore()
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MongoArchiveProperties.class));
    }

    @Test
    void backsOffWhereTheOutboxIsElsewhere() {
        Contexts.withOwnStore()
                .withPropertyValues("scs-outbox.publishing.archive.enabled=true")
                .run(Contexts.failWith("has no archive"));
    }

    @Test
    void checksTheCollectionsName() {
        assertThatThrownBy(() -> new MongoArchiveProperties("a$b"))
                .hasMessageContaining("publishing.archive.mongodb.collection-name");
    }
}
