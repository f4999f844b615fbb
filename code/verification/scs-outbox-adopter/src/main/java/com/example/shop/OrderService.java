package com.example.shop;

import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class OrderService {

    private final Orders orders;
    private final StreamBridge streamBridge;

    OrderService(Orders orders, StreamBridge streamBridge) {
        this.orders = orders;
        this.streamBridge = streamBridge;
    }

    @Transactional
    public void place(Order order) {
        orders.save(order);
        streamBridge.send("orders-out-0", order); // stored with the order, and published after the commit
    }
}
