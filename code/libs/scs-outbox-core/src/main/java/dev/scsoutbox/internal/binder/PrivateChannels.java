package dev.scsoutbox.internal.binder;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The channels that a sender has bound for one binding, by destination. */
public final class PrivateChannels {

    private final Map<String, PrivateChannel> channels = new ConcurrentHashMap<>();
    private final Function<String, PrivateChannel> opener;

    public PrivateChannels(Function<String, PrivateChannel> opener) {
        this.opener = opener;
    }

    /** Returns the channel to a destination, and binds it if this is its first use. */
    public PrivateChannel get(String destination) {
        PrivateChannel channel = channels.get(destination);
        if (channel != null) {
            return channel;
        }
        // Not computeIfAbsent: a bind can take minutes, and closing must not wait for it.
        synchronized (this) {
            channel = channels.get(destination);
            if (channel == null) {
                channel = opener.apply(destination);
                channels.put(destination, channel);
            }
            return channel;
        }
    }

    /** Unbinds the destination's channel. Its next use binds it again, which also provisions the destination again. */
    public void close(String destination) {
        PrivateChannel channel = channels.remove(destination);
        if (channel != null) {
            channel.close();
        }
    }

    public void closeAll() {
        List.copyOf(channels.keySet()).forEach(this::close);
    }
}
