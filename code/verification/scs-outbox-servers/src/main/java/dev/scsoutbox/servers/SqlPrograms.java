package dev.scsoutbox.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the SQL servers from their programs. */
final class SqlPrograms {

    static final String POSTGRES_CONNECTIONS = "-c max_connections=200";

    private SqlPrograms() {}

    static Process postgres(Workspace workspace, Path programs, int port, String more) {
        List<String> user = List.of();
        if (Workspace.AS_ROOT) {
            workspace.run(List.of("chown", "nobody", workspace.directory().toString()), Map.of());
            user = List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups");
        }
        if (!Files.exists(workspace.directory().resolve("data"))) {
            workspace.run(
                    command(
                            user,
                            programs.resolve("initdb"),
                            "-D data -U postgres -A trust -E UTF8 --locale=C --no-sync"),
                    libraries(programs));
        }
        String options =
                "-D data -p %d -c listen_addresses=%s -c unix_socket_directories= %s -c dynamic_shared_memory_type=mmap %s"
                        .formatted(port, Loopback.HOST, POSTGRES_CONNECTIONS, more);
        return workspace.start(command(user, programs.resolve("postgres"), options), libraries(programs));
    }

    static Process mysql(Workspace workspace, Path programs, int port, boolean mariadb, String more) {
        Path program = programs.resolve(mariadb ? "mariadbd" : "mysqld");
        Path data = workspace.directory().resolve("data");
        String common = "--no-defaults --basedir=%s --datadir=%s --user=%s"
                .formatted(programs.getParent(), data, System.getProperty("user.name"));
        if (!Files.exists(data)) {
            // Without the grant tables, MariaDB needs no installation script and no other programs.
            workspace.run(List.of("mkdir", data.toString()), Map.of());
            workspace.run(
                    command(List.of(), program, common + (mariadb ? " --bootstrap" : " --initialize-insecure")),
                    libraries(programs));
        }
        String options = "%s --port=%d --bind-address=%s --socket=%s/socket %s %s"
                .formatted(
                        common,
                        port,
                        Loopback.HOST,
                        workspace.directory(),
                        mariadb ? "--skip-grant-tables" : "--mysqlx=OFF",
                        more);
        return workspace.start(command(List.of(), program, options), libraries(programs));
    }

    private static List<String> command(List<String> prefix, Path program, String options) {
        return Stream.of(prefix, List.of(program.toString()), List.of(options.split(" ")))
                .flatMap(List::stream)
                .toList();
    }

    /** Unpacked Debian packages have their libraries in a tree of their own. */
    private static Map<String, String> libraries(Path programs) {
        int usr = programs.toString().lastIndexOf("/usr/");
        if (usr <= 0) {
            return Map.of();
        }
        String root = programs.toString().substring(0, usr);
        String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
        return Map.of(
                "LD_LIBRARY_PATH", "%1$s/usr/lib/%2$s-linux-gnu:%1$s/lib/%2$s-linux-gnu".formatted(root, machine));
    }
}
