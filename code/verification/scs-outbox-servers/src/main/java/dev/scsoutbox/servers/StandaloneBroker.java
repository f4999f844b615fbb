package dev.scsoutbox.servers;

import java.io.IOException;
import java.io.OutputStream;

/** Runs a Kafka broker for a script. It prints the address, and ends with its input. */
public final class StandaloneBroker {

    private StandaloneBroker() {}

    public static void main(String[] args) throws IOException {
        try (KafkaBroker broker = new KafkaBroker().start()) {
            System.out.println("broker " + broker.address());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
