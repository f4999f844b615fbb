package dev.scsoutbox.internal.config;

import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes the library's threads. They are daemons, because one may be stuck on a broker when the application exits. */
public final class OutboxThreads {

    private OutboxThreads() {}

    public static ThreadFactory named(String role) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("scs-outbox-" + role + "-");
        factory.setDaemon(true);
        return factory;
    }
}
