package dev.scsoutbox.internal.binder;

import dev.scsoutbox.OutboxMessage;
import java.util.Map;

/** For CDC: turns a message into the record that a sender would publish, in the form that Connect's plug-in reads. */
public interface RecordWriter {

    /**
     * Runs the binding's serializers.
     *
     * @throws SendFailure if one of them fails, or the record can never be published
     */
    byte[] write(OutboxMessage message, Map<String, String> traceHeaders);
}
