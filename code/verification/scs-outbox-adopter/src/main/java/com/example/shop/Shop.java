package com.example.shop;

import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.messaging.Message;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Rolls one order back and commits another, and says so if just the second comes back from the broker. */
@SpringBootApplication
public class Shop {

    private final BlockingQueue<Message<String>> arrivals = new LinkedBlockingQueue<>();

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean
    Consumer<Message<String>> receive() {
        return arrivals::add;
    }

    /** With native encoding the relay must load {@link Order} from the class loader that DevTools has now. */
    @Bean
    OutboxMessagePublisherInterceptor witness() {
        return message -> System.out.println(
                "The relay had " + (message.getPayload() instanceof Order ? "an order" : "something else"));
    }

    @Bean
    ApplicationRunner story(OrderService service, TransactionTemplate transactions) {
        return arguments -> {
            String id = UUID.randomUUID().toString();
            transactions.executeWithoutResult(status -> {
                service.place(new Order("rolled back"));
                status.setRollbackOnly();
            });
            service.place(new Order(id));
            Message<String> first = arrivals.poll(1, TimeUnit.MINUTES);
            Assert.state(first != null && first.getPayload().contains(id), "The order did not arrive first");
            Assert.state(first.getHeaders().containsKey("scs-outbox-id"), "The order went past the outbox");
            System.out.println("The order arrived");
        };
    }
}
