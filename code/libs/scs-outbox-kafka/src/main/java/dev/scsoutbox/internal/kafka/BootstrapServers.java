package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.utils.Utils;

/**
 * Checks quickly whether a cluster can be reached at all. The binder's provisioner would take a minute to find that it
 * can't, and its admin client logs hundreds of lines a second meanwhile.
 */
record BootstrapServers(List<String> addresses) {

    private static final int TIMEOUT_MILLIS = 5000;

    static BootstrapServers of(Map<String, Object> producerConfig) {
        Object setting = producerConfig.get(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG);
        List<?> entries =
                (List<?>) ConfigDef.parseType(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, setting, ConfigDef.Type.LIST);
        return new BootstrapServers(entries.stream().map(String::valueOf).toList());
    }

    /** Throws unless one of them accepts a connection. */
    void requireReachable() {
        IOException failure = new ConnectException("There is no bootstrap server");
        for (String address : addresses) {
            try {
                for (InetAddress host : InetAddress.getAllByName(Utils.getHost(address))) {
                    try (SocketChannel channel = SocketChannel.open()) {
                        channel.socket().connect(new InetSocketAddress(host, Utils.getPort(address)), TIMEOUT_MILLIS);
                        return;
                    } catch (IOException e) {
                        failure = e;
                    }
                }
            } catch (UnknownHostException e) {
                failure = e;
            }
        }
        throw SendFailure.of(
                Hold.Reason.UNREACHABLE, new ConnectException("None of " + addresses + " answers: " + failure));
    }
}
