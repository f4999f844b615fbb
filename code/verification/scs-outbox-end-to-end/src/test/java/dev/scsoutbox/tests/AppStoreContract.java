package dev.scsoutbox.tests;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.test.StoreContract;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.springframework.transaction.PlatformTransactionManager;

/** The published contract, on the store of a real application, which a class's tests share. */
abstract class AppStoreContract extends StoreContract {

    private static final Map<Class<?>, App> APPS = new HashMap<>();

    abstract void configure(App.Builder builder);

    @AfterAll
    static void close() {
        APPS.values().forEach(App::close);
        APPS.clear();
    }

    @Override
    protected OutboxMessageRepository repository() {
        return app().repository();
    }

    @Override
    protected PlatformTransactionManager transactionManager() {
        return app().bean(PlatformTransactionManager.class);
    }

    private App app() {
        synchronized (APPS) {
            return APPS.computeIfAbsent(getClass(), type -> {
                App.Builder builder = new App.Builder(started -> {}).captureOnly();
                configure(builder);
                return builder.start();
            });
        }
    }
}
