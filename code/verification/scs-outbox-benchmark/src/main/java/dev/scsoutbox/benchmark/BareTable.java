package dev.scsoutbox.benchmark;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.bson.types.Binary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The table of the {@link BareLoop}, which has no more than a key, a value and headers. */
interface BareTable extends AutoCloseable {

    /** Its headers are lines of names and values, or empty. */
    record Entry(long id, byte[] key, byte[] value, String headers) {}

    static BareTable in(Store store) {
        return store instanceof SqlStore sql
                ? new InSql(sql)
                : new InMongo(
                        ((MongoStore) store).database().getCollection("bare").withWriteConcern(WriteConcern.MAJORITY));
    }

    void add(List<Entry> rows);

    /** Called once, when all rows are there. */
    default void analyze() {}

    List<Entry> read(long after, int limit);

    void delete(long first, long last);

    @Override
    default void close() {}

    /** Read and deleted through one connection. */
    final class InSql implements BareTable {

        private final SqlStore store;
        private final SingleConnectionDataSource connection;
        private final JdbcTemplate jdbc;

        InSql(SqlStore store) {
            this.store = store;
            this.connection = store.connect();
            this.jdbc = new JdbcTemplate(connection);
            jdbc.execute("CREATE TABLE bare (id bigint PRIMARY KEY, k %1$s, v %1$s, h text)"
                    .formatted(store.isPostgres() ? "bytea" : "longblob"));
        }

        @Override
        public void add(List<Entry> rows) {
            SqlStore.insert(jdbc, "bare", rows, row -> List.of(row.id(), row.key(), row.value(), row.headers()));
        }

        @Override
        public void analyze() {
            jdbc.execute(store.isPostgres() ? "ANALYZE bare" : "ANALYZE TABLE bare");
        }

        @Override
        public List<Entry> read(long after, int limit) {
            return jdbc.query(
                    "SELECT id, k, v, h FROM bare WHERE id > ? ORDER BY id LIMIT " + limit,
                    (row, number) -> new Entry(row.getLong(1), row.getBytes(2), row.getBytes(3), row.getString(4)),
                    after);
        }

        @Override
        public void delete(long first, long last) {
            jdbc.update("DELETE FROM bare WHERE id BETWEEN ? AND ?", first, last);
        }

        @Override
        public void close() {
            connection.destroy();
        }
    }

    /** Written to a majority, as the outbox is. */
    record InMongo(MongoCollection<Document> bare) implements BareTable {

        @Override
        public void add(List<Entry> rows) {
            bare.insertMany(rows.stream()
                    .map(row -> new Document("_id", row.id())
                            .append("k", row.key())
                            .append("v", row.value())
                            .append("h", row.headers()))
                    .toList());
        }

        @Override
        public List<Entry> read(long after, int limit) {
            return bare.find(Filters.gt("_id", after))
                    .sort(Sorts.ascending("_id"))
                    .limit(limit)
                    .batchSize(limit)
                    .map(row -> new Entry(
                            row.getLong("_id"),
                            row.get("k", Binary.class).getData(),
                            row.get("v", Binary.class).getData(),
                            row.getString("h")))
                    .into(new ArrayList<>());
        }

        @Override
        public void delete(long first, long last) {
            bare.deleteMany(Filters.and(Filters.gte("_id", first), Filters.lte("_id", last)));
        }
    }
}
