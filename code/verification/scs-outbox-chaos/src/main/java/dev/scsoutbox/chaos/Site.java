package dev.scsoutbox.chaos;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A store with the business's tables, which instances reach through a proxy. */
record Site(Store store, Proxy proxy) {

    static Site on(String server) {
        Store store = Store.on(server);
        Books.create(store);
        return new Site(store, store.newProxy());
    }

    /** An application on it, with a pool of two connections. Without prepared statements the proxy can read each request. */
    App.Builder app(List<String> settings) {
        App.Builder app =
                new App.Builder().source(Application.class).with("spring.datasource.hikari.maximum-pool-size=2");
        store.configure(app, url -> proxy.inFrontOf(url) + (url.contains("postgresql") ? "?prepareThreshold=0" : ""));
        return app.with(settings.toArray(String[]::new));
    }

    /** The steps of capture and relay, each with a text that its request has. */
    Map<String, String> steps() {
        return new TreeMap<>(
                store instanceof SqlStore sql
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
