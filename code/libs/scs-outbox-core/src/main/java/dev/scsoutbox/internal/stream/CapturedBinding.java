package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.binder.OutputBinding;
import org.springframework.cloud.stream.binder.DefaultBinding;
import org.springframework.context.Lifecycle;

/** Stands for a captured channel where Spring Cloud Stream expects a binding. It holds no connection. */
final class CapturedBinding<T> extends DefaultBinding<T> {

    private final String binderName;

    CapturedBinding(OutputBinding output, T channel) {
        super(output.destination(), channel, new Switch());
        this.binderName = output.binderName();
    }

    @Override
    public String getBinderName() {
        return binderName;
    }

    @Override
    public boolean isInput() {
        return false;
    }

    private static final class Switch implements Lifecycle {

        private volatile boolean running = true;

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }
}
