package dev.scsoutbox.servers;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.springframework.util.StringUtils;

/** The SQL servers, with their default durability. Each starts when it is first used. */
public enum SqlServer {
    POSTGRESQL,
    MARIADB,
    MYSQL,
    H2;

    private static final Map<SqlServer, Running> RUNNING = new ConcurrentHashMap<>();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private record Running(Server server, int port) {}

    public SqlDatabase newDatabase() {
        String name = "db" + DATABASES.incrementAndGet();
        if (this == H2) {
            return new SqlDatabase(this, "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1", "sa");
        }
        administration(running().port()).jdbc().execute("CREATE DATABASE " + name);
        return database(running().port(), name);
    }

    /** Starts a server apart from the shared one, and hands it over to be closed. */
    public static SqlDatabase postgresWithoutLogicalDecoding(Consumer<AutoCloseable> owner) {
        Running running = POSTGRESQL.launch("replica");
        owner.accept(running.server());
        return POSTGRESQL.administration(running.port());
    }

    public void drop(SqlDatabase database) {
        administration(running().port())
                .jdbc()
                .execute("DROP DATABASE " + StringUtils.getFilename(database.url())
                        + (this == POSTGRESQL ? " WITH (FORCE)" : ""));
    }

    public String log() {
        return running().server().log();
    }

    /** Ends it as a crash would. */
    public void kill() {
        running().server().kill();
    }

    /** Starts it again after {@link #kill}, with its data. */
    public void restart() {
        start(running());
    }

    private Running running() {
        return RUNNING.computeIfAbsent(this, key -> launch("logical"));
    }

    private Running launch(String walLevel) {
        int port = Loopback.freePort();
        Running running =
                new Running(Containers.areWanted() ? container(port, walLevel) : program(port, walLevel), port);
        start(running);
        return running;
    }

    private void start(Running running) {
        running.server().start(() -> administration(running.port()).jdbc().execute("SELECT 1"));
    }

    private Server container(int port, String walLevel) {
        return switch (this) {
            case POSTGRESQL ->
                Containers.prepare(
                        "postgres:17",
                        5432,
                        port,
                        Map.of("POSTGRES_HOST_AUTH_METHOD", "trust"),
                        "postgres",
                        "-c",
                        "wal_level=" + walLevel);
            case MARIADB ->
                Containers.prepare("mariadb:11.4", 3306, port, Map.of("MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "1"));
            default -> Containers.prepare("mysql:8.4", 3306, port, Map.of("MYSQL_ALLOW_EMPTY_PASSWORD", "1"));
        };
    }

    private Server program(int port, String walLevel) {
        return new Program(
                name().toLowerCase(Locale.ROOT),
                (workspace, programs) -> this == POSTGRESQL
                        ? SqlPrograms.postgres(workspace, programs, port, walLevel)
                        : SqlPrograms.mysql(workspace, programs, port, this == MARIADB));
    }

    private SqlDatabase administration(int port) {
        return database(port, this == POSTGRESQL ? "postgres" : "");
    }

    private SqlDatabase database(int port, String name) {
        String url = "jdbc:%s://%s:%d/%s".formatted(name().toLowerCase(Locale.ROOT), Loopback.HOST, port, name);
        return new SqlDatabase(this, url, this == POSTGRESQL ? "postgres" : "root");
    }
}
