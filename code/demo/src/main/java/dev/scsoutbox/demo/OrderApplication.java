package dev.scsoutbox.demo;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An ordinary Spring Cloud Stream application. Only its starter knows of the outbox. */
@SpringBootApplication
class OrderApplication {}
