package dev.scsoutbox.benchmark;

import java.util.Map;
import java.util.function.Consumer;

/** New destinations on a broker, which are deleted when it is closed. */
interface Sink extends AutoCloseable {

    void create(int destinations);

    String destination(int number);

    /** What points an application's binder at the broker. */
    Map<String, Object> properties();

    /** How many messages the destinations hold. */
    long size();

    void read(Consumer<byte[]> values);

    @Override
    void close();
}
