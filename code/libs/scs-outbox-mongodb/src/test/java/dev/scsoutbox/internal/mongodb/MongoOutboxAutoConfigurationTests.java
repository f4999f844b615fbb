package dev.scsoutbox.internal.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;

/** What needs no server. The end-to-end suites have the rest. */
class MongoOutboxAutoConfigurationTests {

    @Test
    void backsOffWithoutATemplate() {
        Contexts.withoutAStore().run(Contexts.failWith("has no store", "spring-boot-starter-data-mongodb"));
    }

    @Test
    void backsOffWithoutTheDriver() {
        Contexts.withOwnStore()
                .withClassLoader(new FilteredClassLoader(MongoClient.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MongoOutboxAutoConfiguration.class));
    }

    @Test
    void tidiesAndChecksTheCollectionsName() {
        assertThat(new MongoOutboxProperties(" mine ").collectionName()).isEqualTo("mine");
        assertThatThrownBy(() -> new MongoOutboxProperties("system.a")).hasMessageContaining("mongodb.collection-name");
    }
}
