package dev.scsoutbox.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The only address that a server is started on. */
public final class Loopback {

    public static final String HOST = "127.0.0.1";

    private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A port below the range of outgoing connections, so that none takes it while its server restarts. */
    public static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(15_000, 32_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (TAKEN.add(port)) {
                    return probe.getLocalPort();
                }
            } catch (IOException inUse) {
                TAKEN.add(port);
            }
        }
    }
}
