package dev.scsoutbox.chaos;

import dev.scsoutbox.internal.config.OutboxThreads;
import dev.scsoutbox.servers.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/** Passes connections on to a database on loopback, and cuts one at a chosen request. */
final class Proxy implements AutoCloseable {

    private record Cut(String text, boolean afterItsEffect, CompletableFuture<Void> done) {}

    private final int target;
    private final ServerSocket listener = ThrowingSupplier.of(
                    () -> new ServerSocket(Loopback.freePort(), 50, InetAddress.getLoopbackAddress()))
            .get();
    private final ExecutorService threads = Executors.newCachedThreadPool(OutboxThreads.named("proxy"));
    private final AtomicReference<@Nullable Cut> next = new AtomicReference<>();

    Proxy(int target) {
        this.target = target;
        threads.execute(() -> {
            while (!listener.isClosed()) {
                quietly(() -> {
                    Socket client = listener.accept();
                    threads.execute(() -> quietly(() -> serve(client)));
                });
            }
        });
    }

    String inFrontOf(String url) {
        return url.replace(":" + target, ":" + listener.getLocalPort());
    }

    /** Cuts the next connection that sends this text: before the database gets it, or in place of the reply. */
    Future<Void> cutAt(String text, boolean afterItsEffect) {
        Cut cut = new Cut(text, afterItsEffect, new CompletableFuture<>());
        next.set(cut);
        return cut.done();
    }

    @Override
    public void close() {
        quietly(listener::close);
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket database = new Socket(InetAddress.getLoopbackAddress(), target)) {
            AtomicBoolean doomed = new AtomicBoolean();
            threads.execute(() -> quietly(() -> copy(database, client, reply -> !doomed.get())));
            copy(client, database, request -> {
                Cut cut = next.get();
                if (cut == null || !request.get().contains(cut.text()) || !next.compareAndSet(cut, null)) {
                    return true;
                }
                doomed.set(true);
                cut.done().complete(null);
                return cut.afterItsEffect();
            });
        }
    }

    private static void copy(Socket from, Socket to, Predicate<Supplier<String>> passes) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[65_536];
            while (true) {
                int length = from.getInputStream().read(buffer);
                if (length < 0 || !passes.test(() -> new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void quietly(Work work) {
        try {
            work.run();
        } catch (IOException ended) {
            // Connections are meant to break here.
        }
    }
}
