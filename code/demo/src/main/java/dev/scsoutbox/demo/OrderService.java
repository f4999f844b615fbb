package dev.scsoutbox.demo;

import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stores an order and announces it. */
@Service
class OrderService {

    record OrderPlaced(int id, String item) {}

    private final JdbcClient jdbc;
    private final StreamBridge streamBridge;

    OrderService(JdbcClient jdbc, StreamBridge streamBridge) {
        this.jdbc = jdbc;
        this.streamBridge = streamBridge;
    }

    @Transactional
    public void place(int id, String item) {
        streamBridge.send("orders-out-0", new OrderPlaced(id, item));
        jdbc.sql("INSERT INTO orders (id, item) VALUES (?, ?)").params(id, item).update();
    }
}
