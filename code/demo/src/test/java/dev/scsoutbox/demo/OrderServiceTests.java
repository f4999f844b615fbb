package dev.scsoutbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.test.AutoConfigureOutboxTest;
import dev.scsoutbox.test.OutboxTester;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.stream.binder.test.TestChannelBinderConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest
@Import(TestChannelBinderConfiguration.class)
@AutoConfigureOutboxTest
@Transactional
class OrderServiceTests {

    @Autowired
    OrderService orders;

    @Autowired
    OutboxTester outbox;

    @Test
    void announcesEachOrder() {
        orders.place(1, "teapot");
        orders.place(2, "kettle");

        assertThat(outbox.payloads("orders-out-0", OrderService.OrderPlaced.class))
                .containsExactly(new OrderService.OrderPlaced(1, "teapot"), new OrderService.OrderPlaced(2, "kettle"));
    }
}
