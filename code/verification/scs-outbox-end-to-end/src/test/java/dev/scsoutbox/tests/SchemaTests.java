package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.util.SerializationUtils;

/** Where the tables are, and what happens when the library may not create them. */
class SchemaTests extends EndToEnd {

    private JdbcTemplate jdbc() {
        return ((SqlStore) store()).jdbc();
    }

    @ParameterizedTest
    @EnumSource(SqlServer.class)
    void usesTheConfiguredSchemaAndTable(SqlServer server) {
        SqlStore store = SqlStore.on(server);
        store.jdbc().execute("CREATE SCHEMA Billing");
        App.Builder builder = app().with("scs-outbox.jdbc.schema=Billing", "scs-outbox.jdbc.table-name=My_Outbox");
        store.configure(builder);
        builder.start().commit("out", "0");

        awaitValues(topic, "0");
        await().until(() ->
                store.jdbc().queryForList("SELECT ID FROM Billing.My_Outbox").isEmpty());
        assertThatThrownBy(store::pending).isInstanceOf(BadSqlGrammarException.class);
    }

    @Test
    void aUserWithoutDdlRightsGetsTheSqlAndThenRunsOnTheShippedFiles() {
        jdbc().execute("CREATE ROLE limited LOGIN");
        App.Builder builder = app().with("spring.datasource.username=limited");
        assertThat(builder.failure())
                .contains("permission denied", "Run this SQL", "CREATE TABLE IF NOT EXISTS SCS_OUTBOX (", "shedlock");

        new ResourceDatabasePopulator(
                        new ClassPathResource("dev/scsoutbox/jdbc/schema-postgresql.sql"),
                        new ClassPathResource("dev/scsoutbox/jdbc/shedlock-postgresql.sql"))
                .execute(jdbc().getDataSource());
        jdbc().execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO limited");
        builder.start().commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void embeddedLeavesARealServerAlone() {
        assertThat(app().with("scs-outbox.jdbc.initialize-schema=embedded").failure())
                .contains("scs-outbox.jdbc.initialize-schema is embedded", "CREATE TABLE");
    }

    @Test
    void looksAtTheSchemaOnlyAfterTheApplicationsOwnScripts() {
        app().with(
                        "scs-outbox.jdbc.initialize-schema=never",
                        "spring.sql.init.mode=always",
                        "spring.sql.init.schema-locations=classpath:dev/scsoutbox/jdbc/schema-postgresql.sql,classpath:dev/scsoutbox/jdbc/shedlock-postgresql.sql")
                .start()
                .commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void aTableOfAnotherShapeFailsStartUp() {
        jdbc().execute("CREATE TABLE SCS_OUTBOX (SEQ bigint, PARKED bigint)");

        assertThat(app().failure()).contains("can't read the columns", "SCS_OUTBOX");
    }

    @Test
    void theOriginalsRowsGetTheirKeysAndJavaPayloadsAndAreHeldIfTheKeyNoLongerFits() {
        store().createAsOriginal();
        String engine = "\"scs-outbox-serialization-engine\":\"dev.inditex.scsoutbox.serialization.JavaSerialization\"";
        store().insertAsOriginal(new Store.OriginalRow(
                UUID.randomUUID().toString(),
                "out",
                topic,
                Instant.now(),
                "{\"customer\":\"c1\"," + engine + "}",
                SerializationUtils.serialize("native")));
        store().insertAsOriginal(new Store.OriginalRow(
                UUID.randomUUID().toString(),
                "bytes",
                topic + "-bytes",
                Instant.now(),
                "{\"kafka_messageKey\":\"AQI=\",\"scs-outbox-serialization-engine\":\"none\"}",
                new byte[1]));
        String producer = "kafka.bindings.out.producer.";
        app().binding("bytes", topic + "-bytes")
                .with(
                        "stream.bindings.out.producer.use-native-encoding=true",
                        producer + "message-key-expression=headers.customer",
                        producer + "configuration.key.serializer=" + StringSerializer.class.getName(),
                        producer + "configuration.value.serializer=" + StringSerializer.class.getName())
                .start();

        awaitValues(topic, "native");
        assertThat(records(topic).get(0).key()).asString(UTF_8).isEqualTo("c1");
        await().until(() -> jdbc().queryForList("SELECT REASON FROM SCS_OUTBOX_HOLD", String.class)
                .equals(List.of("REFUSED")));
        awaitPending(1);
    }

    @Test
    void aCachedSequenceFailsStartUp() {
        app().start().close();
        jdbc().execute("ALTER TABLE SCS_OUTBOX ALTER SEQ SET CACHE 20");

        assertThat(app().failure()).contains("would reorder messages", "ALTER SEQUENCE scs_outbox_seq_seq CACHE 1");
    }
}
