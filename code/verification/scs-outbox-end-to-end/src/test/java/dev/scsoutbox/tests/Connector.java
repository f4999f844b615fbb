package dev.scsoutbox.tests;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.Workspace;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** The shipped connector for one test's database, on a Connect worker that all tests share. */
record Connector(Slot slot) implements AutoCloseable {

    static final Supplier<ConnectCluster> CONNECT =
            SingletonSupplier.of(() -> new ConnectCluster(EndToEnd.KAFKA, Workspace.QUICK_START).startWorkers(1));

    static Connector create(Slot slot) {
        CONNECT.get().createForOutbox(slot.name(), slot.database());
        return new Connector(slot);
    }

    void stop() {
        CONNECT.get().tell(slot.name(), "stop");
        slot.awaitStreaming(false);
        await().until(() -> CONNECT.get().task(slot.name()).isMissingNode());
    }

    void tell(String command) {
        CONNECT.get().tell(slot.name(), command);
    }

    void restart() {
        CONNECT.get().restart(slot.name());
    }

    String awaitFailure() {
        return await().pollInterval(Duration.ofMillis(100))
                .until(() -> CONNECT.get().task(slot.name()).path("trace").asString(""), trace -> !trace.isEmpty());
    }

    @Override
    public void close() {
        CONNECT.get().delete(slot.name());
        slot.drop();
    }
}
