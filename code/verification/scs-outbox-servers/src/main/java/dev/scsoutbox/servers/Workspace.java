package dev.scsoutbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StreamUtils;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.util.function.ThrowingSupplier;

/** A server's directory and processes, which end with this JVM at the latest. */
public final class Workspace implements AutoCloseable {

    public static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** Options for a JVM that favour a quick start. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final Path directory;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Runnable stopInProcessServer;

    public Workspace(String name) {
        this(name, () -> {});
    }

    Workspace(String name, Runnable stopInProcessServer) {
        this.stopInProcessServer = stopInProcessServer;
        this.directory = ThrowingSupplier.of(() -> Files.createTempDirectory("scs-outbox-" + name + "-"))
                .get();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Where a server's programs are, as {@code scripts/servers} says. */
    public static Path programs(String server) {
        Path project = Path.of("").toAbsolutePath();
        while (!Files.exists(project.resolve("scripts/servers"))) {
            project = requireNonNull(project.getParent(), "Run this from inside the project");
        }
        ProcessBuilder script =
                new ProcessBuilder(project.resolve("scripts/servers").toString(), server);
        return ThrowingSupplier.of(() -> {
                    Process process = script.start();
                    String said = StreamUtils.copyToString(process.getErrorStream(), UTF_8);
                    Assert.state(process.waitFor() == 0, said);
                    return Path.of(StreamUtils.copyToString(process.getInputStream(), UTF_8)
                            .strip());
                })
                .get();
    }

    public Path directory() {
        return directory;
    }

    /** Starts a program, with its output in {@link #log}. */
    public synchronized Process start(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("output.log").toFile()));
        builder.environment().putAll(environment);
        Process process = ThrowingSupplier.of(builder::start).get();
        processes.add(process);
        return process;
    }

    /** Runs a program to its successful end. */
    public void run(List<String> command, Map<String, String> environment) {
        Process process = start(command, environment);
        ThrowingConsumer.<OutputStream>of(OutputStream::close).accept(process.getOutputStream());
        Assert.state(process.onExit().join().exitValue() == 0, () -> command + " failed:\n" + log());
    }

    /** Waits until a server passes a check that throws while it is starting. */
    public void awaitReady(Process server, Runnable check) {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .failFast(() -> {
                    if (!server.isAlive()) {
                        throw new AssertionError("The server ended:\n" + log());
                    }
                })
                .untilAsserted(check::run);
    }

    public void write(String file, String text) {
        ThrowingSupplier.of(() -> Files.writeString(directory.resolve(file), text))
                .get();
    }

    /** The latest first, since it may depend on the earlier ones. */
    synchronized void killAll() {
        while (!processes.isEmpty()) {
            kill(processes.remove(processes.size() - 1));
        }
    }

    public String log() {
        return ThrowingSupplier.of(() -> new String(Files.readAllBytes(directory.resolve("output.log")), UTF_8))
                .get();
    }

    /** The command for another JVM with this one's class path.  */
    public static List<String> java(String... arguments) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        return Stream.of(List.of(JAVA), QUICK_START, List.of("-cp", classPath), List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    /** Sends a signal, such as {@code STOP}, to a process that this JVM started. */
    public static void signal(Process process, String name) {
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid());
        Assert.state(
                process.isAlive()
                        && ThrowingSupplier.of(() -> kill.start().waitFor()).get() == 0,
                "The process has ended");
    }

    /** Ends a process and its children at once, as a crash would. */
    public static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
        // They may still be writing to the directory.
        CompletableFuture.allOf(children.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        stopInProcessServer.run();
        killAll();
        FileSystemUtils.deleteRecursively(directory.toFile());
    }
}
