package dev.scsoutbox.chaos;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Tenants;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A store with the business's tables, which instances reach through a proxy. */
record Site(List<Store> stores, Proxy proxy) {

    /** A PostgreSQL database for each tenant. */
    static Site ofTenants(int count) {
        List<Store> stores =
                Stream.generate(() -> Store.on("postgresql")).limit(count).toList();
        stores.forEach(Books::create);
        return new Site(stores, stores.get(0).newProxy());
    }

    /** The first, and as a rule the only one. */
    Store store() {
        return stores.get(0);
    }

    List<Books.Transaction> committed() {
        return stores.stream().flatMap(store -> Books.committed(store).stream()).toList();
    }

    static Site on(String server) {
        Store store = Store.on(server);
        Books.create(store);
        return new Site(List.of(store), store.newProxy());
    }

    /** An application on it, with a pool of two connections. Without prepared statements the proxy can read each request. */
    App.Builder app(List<String> settings) {
        App.Builder app =
                new App.Builder().source(Application.class).with("spring.datasource.hikari.maximum-pool-size=2");
        store().configure(app, url -> proxy.inFrontOf(url) + (url.contains("postgresql") ? "?prepareThreshold=0" : ""));
        if (stores.size() > 1) {
            Tenants.configure(
                    app,
                    stores.stream()
                            .map(each -> ((SqlStore) each).database().url())
                            .toList());
        }
        return app.with(settings.toArray(String[]::new));
    }

    /** The steps of capture and relay, each with a text that its request has. */
    Map<String, String> steps() {
        return new TreeMap<>(
                store() instanceof SqlStore sql
                        ? Map.of(
                                "an insert",
                                "SCS_OUTBOX (CAPTURED_AT",
                                "a commit",
                                "COMMIT",
                                "a survey",
                                "'pending'",
                                "a lock write",
                                "shedlock",
                                "a claim",
                                "SELECT CONTENT",
                                "a listing",
                                sql.isPostgres() ? "OCTET_LENGTH" : "MESSAGE_SIZE",
                                "a load",
                                sql.isPostgres() ? "pg_locks" : "SELECT SEQ, ID",
                                "a delete",
                                "DELETE ")
                        : Map.of(
                                "an insert",
                                "scs-outbox-record",
                                "a commit",
                                "commitTransaction",
                                "a survey",
                                "distinct",
                                "a lock write",
                                "shedLock",
                                "a claim",
                                "SCS_OUTBOX_STATE",
                                "a listing",
                                "snapshot",
                                "a load",
                                "$gte",
                                "a delete",
                                "deletes"));
    }
}
