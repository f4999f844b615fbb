package dev.scsoutbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.test.AutoConfigureOutboxTest;
import dev.scsoutbox.test.OutboxTester;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.stream.binder.test.TestChannelBinderConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;

@SpringBootTest
@Import(TestChannelBinderConfiguration.class)
@AutoConfigureOutboxTest
class StockServiceTests {

    @Autowired
    OrderService orders;

    @Autowired
    OutboxTester outbox;

    @Autowired
    JdbcClient jdbc;

    @AfterEach
    void reset() {
        outbox.reset();
    }

    @Test
    void reservesOnceForAnOrderThatArrivesTwice() {
        orders.place(3, "cups");

        outbox.publishAllTwice();

        assertThat(jdbc.sql("SELECT order_id FROM reservations")
                        .query(Integer.class)
                        .list())
                .containsExactly(3);
        assertThat(jdbc.sql("SELECT * FROM shedlock").query().listOfRows()).isEmpty();
    }
}
