package dev.scsoutbox.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;

class ArchiveAutoConfigurationTests {

    @Test
    void isOffByDefault() {
        Contexts.withOwnStore()
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Archiver.class));
    }

    @Test
    void namesAStoreThatHasNoArchive() {
        Contexts.withOwnStore()
                .withPropertyValues("scs-outbox.publishing.archive.enabled=true")
                .run(Contexts.failWith("has no archive"));
    }

    /** The value is from another implementation of SHA-256. Stored rows have it, so it must never change. */
    @Test
    void aKeysHashIsTheDocumentedOne() {
        assertThat(Archive.keyHash("orders", "4711".getBytes(UTF_8))).isEqualTo(7234060976676261059L);
        assertThat(Archive.keyHash("orders", new byte[0])).isZero();
    }
}
