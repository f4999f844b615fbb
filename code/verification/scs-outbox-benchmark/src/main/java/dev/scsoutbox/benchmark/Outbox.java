package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.Store;
import java.util.List;
import java.util.function.Supplier;

/** The outbox in an application, which a refresh resumes. */
record Outbox(Supplier<Store> databases, String... settings) implements Contender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Application application = new Application(databases.get(), sink, List.of(settings));
        application.fill(workload);
        return new Drain() {
            @Override
            public void start() {
                application.resume();
            }

            @Override
            public void finish() {
                await().until(application::isDrained);
            }

            @Override
            public void close() {
                application.close();
            }
        };
    }
}
