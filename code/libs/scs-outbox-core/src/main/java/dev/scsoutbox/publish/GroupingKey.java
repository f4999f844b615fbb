package dev.scsoutbox.publish;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Names a group. Within a destination, messages with equal keys are published in order. */
public final class GroupingKey {

    private final String value;

    private GroupingKey(String value) {
        this.value = value;
    }

    /** Returns the key with this value, which must not be null. */
    public static GroupingKey of(String value) {
        return new GroupingKey(requireNonNull(value, "A grouping key can't be null"));
    }

    /** The text that keys are compared by. */
    public String getValue() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GroupingKey key && value.equals(key.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}
