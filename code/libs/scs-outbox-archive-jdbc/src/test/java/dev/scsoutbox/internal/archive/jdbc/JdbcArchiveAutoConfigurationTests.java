package dev.scsoutbox.internal.archive.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class JdbcArchiveAutoConfigurationTests {

    private static final String ENABLED = "scs-outbox.publishing.archive.enabled=true";
    private static final String TABLES = "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES";

    @Test
    void isOffByDefault() {
        Contexts.withoutAStore()
                .run(context -> assertThat(context.getBean(JdbcTemplate.class).queryForList(TABLES, String.class))
                        .contains("SCS_OUTBOX")
                        .doesNotContain("SCS_OUTBOX_ARCHIVE"));
    }

    @Test
    void createsTheTableThatItIsToldTo() {
        Contexts.withoutAStore()
                .withPropertyValues(ENABLED, "scs-outbox.publishing.archive.jdbc.table-name=kept")
                .run(context -> assertThat(context.getBean(JdbcTemplate.class).queryForList(TABLES, String.class))
                        .contains("KEPT"));
    }

    @Test
    void backsOffWhereTheOutboxIsElsewhere() {
        Contexts.withOwnStore().withPropertyValues(ENABLED).run(Contexts.failWith("has no archive"));
    }
}
