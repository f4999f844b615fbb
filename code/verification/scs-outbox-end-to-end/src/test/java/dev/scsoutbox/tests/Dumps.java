package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.bson.Document;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.bson.types.Binary;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** A store's contents as files: a line of MongoDB's extended JSON for each row or document, and the DDL of their time. */
final class Dumps {

    private static final List<String> TABLES = List.of(
            "SCS_OUTBOX",
            "SCS_OUTBOX_HOLD",
            "SCS_OUTBOX_STATE",
            "SCS_OUTBOX_DEAD",
            "SCS_OUTBOX_LATER",
            "SCS_OUTBOX_ARCHIVE",
            "SCS_INBOX");

    private Dumps() {}

    static void write(Path release, Store store) throws IOException {
        Files.createDirectories(release);
        JsonWriterSettings typed =
                JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
        List<String> lines = new ArrayList<>();
        for (String table : TABLES) {
            List<Document> rows = store instanceof SqlStore sql
                    ? sql.jdbc()
                            .query(
                                    "SELECT * FROM " + table + (table.equals("SCS_OUTBOX") ? " ORDER BY SEQ" : ""),
                                    Dumps::toDocument)
                    : ((MongoStore) store)
                            .database()
                            .getCollection(table)
                            .find()
                            .into(new ArrayList<>());
            rows.forEach(row -> lines.add(new Document(table, row).toJson(typed)));
        }
        Files.write(rows(release, store), lines);
        for (String platform : List.of("postgresql", "mysql", "h2")) {
            StringBuilder ddl = new StringBuilder();
            for (String file : List.of("jdbc/schema", "jdbc/shedlock", "archive/schema", "inbox/schema")) {
                ddl.append(new ClassPathResource("dev/scsoutbox/" + file + "-" + platform + ".sql")
                        .getContentAsString(UTF_8));
            }
            Files.writeString(release.resolve("schema-" + platform + ".sql"), ddl);
        }
    }

    static void load(Path release, Store store) throws IOException {
        if (store instanceof SqlStore sql) {
            String platform =
                    sql.database().server().name().toLowerCase(Locale.ROOT).replace("mariadb", "mysql");
            new ResourceDatabasePopulator(new FileSystemResource(release.resolve("schema-" + platform + ".sql")))
                    .execute(sql.jdbc().getDataSource());
        }
        for (String line : Files.readAllLines(rows(release, store))) {
            Document.parse(line).forEach((table, row) -> {
                if (store instanceof SqlStore sql) {
                    insert(sql.jdbc(), table, (Document) row);
                } else {
                    ((MongoStore) store).database().getCollection(table).insertOne((Document) row);
                }
            });
        }
    }

    private static Path rows(Path release, Store store) {
        return release.resolve(store instanceof SqlStore ? "sql.jsonl" : "mongodb.jsonl");
    }

    private static Document toDocument(ResultSet row, int number) throws SQLException {
        Document document = new Document(new LinkedHashMap<>(new ColumnMapRowMapper().mapRow(row, number)));
        document.replaceAll((column, value) -> value instanceof Timestamp time ? Date.from(time.toInstant()) : value);
        document.values().removeIf(Objects::isNull);
        return document;
    }

    /** The outbox's own positions are left to its identity column, so that new rows come after them. */
    private static void insert(JdbcTemplate jdbc, String table, Document row) {
        if (table.equals("SCS_OUTBOX")) {
            row.remove("seq");
        }
        jdbc.update(
                "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table,
                                String.join(", ", row.keySet()),
                                String.join(", ", Collections.nCopies(row.size(), "?"))),
                row.values().stream()
                        .map(value -> value instanceof Binary bytes
                                ? bytes.getData()
                                : value instanceof Date time ? Timestamp.from(time.toInstant()) : value)
                        .toArray());
    }
}
