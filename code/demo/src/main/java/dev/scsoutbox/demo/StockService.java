package dev.scsoutbox.demo;

import java.util.function.Consumer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reserves an item for each order. It has no check for duplicates: the inbox does that. */
@Configuration(proxyBeanMethods = false)
class StockService {

    @Bean
    Consumer<OrderService.OrderPlaced> reserve(JdbcClient jdbc) {
        return order -> jdbc.sql("INSERT INTO reservations (order_id) VALUES (?)")
                .param(order.id())
                .update();
    }
}
