package dev.scsoutbox.servers;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.StringUtils;

/** The SQL servers, with their default durability. Each starts when it is first used. */
public enum SqlServer {
    POSTGRESQL,
    MARIADB,
    MYSQL,
    H2,
    HSQLDB;

    private static final Map<SqlServer, Running> RUNNING = new ConcurrentHashMap<>();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private record Running(Server server, int port) {}

    public SqlDatabase newDatabase() {
        String name = "db" + DATABASES.incrementAndGet();
        if (this == H2) {
            return new SqlDatabase(this, "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1", "sa");
        }
        if (this == HSQLDB) {
            return new SqlDatabase(this, "jdbc:hsqldb:mem:" + name + ";hsqldb.tx=mvcc", "sa");
        }
        administration(running().port()).jdbc().execute("CREATE DATABASE " + name);
        return database(running().port(), name);
    }

    /** A server apart from the shared one, with one database. */
    public record Apart(SqlDatabase database, Runnable crashAndRestart, Runnable stop) implements AutoCloseable {
        @Override
        public void close() {
            stop.run();
        }
    }

    /** Starts a server of its own, with further options of its command line. */
    public Apart startApart(String options) {
        Running running = launch(options);
        administration(running.port()).jdbc().execute("CREATE DATABASE apart");
        return new Apart(
                database(running.port(), "apart"),
                () -> {
                    running.server().kill();
                    start(running);
                },
                running.server()::close);
    }

    public void drop(SqlDatabase database) {
        if (this == H2 || this == HSQLDB) {
            database.jdbc().execute("SHUTDOWN");
            return;
        }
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
        return RUNNING.computeIfAbsent(this, key -> launch(this == POSTGRESQL ? "-c wal_level=logical" : ""));
    }

    private Running launch(String options) {
        int port = Loopback.freePort();
        Running running = new Running(Containers.areWanted() ? container(port, options) : program(port, options), port);
        start(running);
        return running;
    }

    private void start(Running running) {
        running.server().start(() -> administration(running.port()).jdbc().execute("SELECT 1"));
    }

    private Server container(int port, String options) {
        String[] arguments = StringUtils.tokenizeToStringArray(options, " ");
        return switch (this) {
            case POSTGRESQL ->
                Containers.prepare(
                        "postgres:17",
                        5432,
                        port,
                        Map.of("POSTGRES_HOST_AUTH_METHOD", "trust"),
                        StringUtils.tokenizeToStringArray(SqlPrograms.POSTGRES_CONNECTIONS + " " + options, " "));
            case MARIADB ->
                Containers.prepare(
                        "mariadb:11.4", 3306, port, Map.of("MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "1"), arguments);
            default ->
                Containers.prepare("mysql:8.4", 3306, port, Map.of("MYSQL_ALLOW_EMPTY_PASSWORD", "1"), arguments);
        };
    }

    private Server program(int port, String options) {
        return new Program(
                name().toLowerCase(Locale.ROOT),
                (workspace, programs) -> this == POSTGRESQL
                        ? SqlPrograms.postgres(workspace, programs, port, options)
                        : SqlPrograms.mysql(workspace, programs, port, this == MARIADB, options));
    }

    private SqlDatabase administration(int port) {
        return database(port, this == POSTGRESQL ? "postgres" : "");
    }

    private SqlDatabase database(int port, String name) {
        String url = "jdbc:%s://%s:%d/%s".formatted(name().toLowerCase(Locale.ROOT), Loopback.HOST, port, name);
        return new SqlDatabase(this, url, this == POSTGRESQL ? "postgres" : "root");
    }
}
