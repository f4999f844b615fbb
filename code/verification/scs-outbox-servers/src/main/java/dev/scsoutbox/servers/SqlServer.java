package dev.scsoutbox.servers;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The SQL servers, with their default durability. Each starts when it is first used. */
public enum SqlServer {
    POSTGRESQL,
    MARIADB,
    MYSQL,
    H2;

    private static final Map<SqlServer, Integer> PORTS = new ConcurrentHashMap<>();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    public SqlDatabase newDatabase() {
        String name = "db" + DATABASES.incrementAndGet();
        if (this == H2) {
            return new SqlDatabase(this, "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1", "sa");
        }
        int port = PORTS.computeIfAbsent(this, SqlServer::start);
        administration(port).jdbc().execute("CREATE DATABASE " + name);
        return database(port, name);
    }

    private SqlDatabase administration(int port) {
        return database(port, this == POSTGRESQL ? "postgres" : "");
    }

    private SqlDatabase database(int port, String name) {
        String url = "jdbc:%s://%s:%d/%s".formatted(name().toLowerCase(Locale.ROOT), Loopback.HOST, port, name);
        return new SqlDatabase(this, url, this == POSTGRESQL ? "postgres" : "root");
    }

    private int start() {
        int port = Loopback.freePort();
        Runnable check = () -> administration(port).jdbc().execute("SELECT 1");
        if (Containers.areWanted()) {
            switch (this) {
                case POSTGRESQL ->
                    Containers.start("postgres:17", 5432, port, Map.of("POSTGRES_HOST_AUTH_METHOD", "trust"));
                case MARIADB ->
                    Containers.start("mariadb:11.4", 3306, port, Map.of("MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "1"));
                default -> Containers.start("mysql:8.4", 3306, port, Map.of("MYSQL_ALLOW_EMPTY_PASSWORD", "1"));
            }
            await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(check::run);
        } else {
            String server = name().toLowerCase(Locale.ROOT);
            Path programs = Workspace.programs(server);
            Workspace workspace = new Workspace(server);
            workspace.awaitReady(
                    this == POSTGRESQL
                            ? SqlPrograms.postgres(workspace, programs, port)
                            : SqlPrograms.mysql(workspace, programs, port, this == MARIADB),
                    check);
        }
        return port;
    }
}
