package com.example.shop;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
record Orders(JdbcClient jdbc) {

    void save(Order order) {
        jdbc.sql("INSERT INTO orders (id) VALUES (?)").param(order.id()).update();
    }
}
