package dev.scsoutbox.serialization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JavaSerializationTests {

    private static final AtomicInteger INSTANTIATED = new AtomicInteger();

    record Witness(String name) implements Serializable {
        Witness {
            INSTANTIATED.incrementAndGet();
        }
    }

    private final JavaSerialization engine = new JavaSerialization(List.of("dev.scs"));

    @Test
    void readsATrustedPackageAndItsSubpackages() {
        JavaSerialization trusting = new JavaSerialization(List.of("dev.scsoutbox"));

        assertThat(trusting.deserialize(trusting.serialize(new Witness("w")))).isEqualTo(new Witness("w"));
    }

    @Test
    void neverInstantiatesAnUntrustedClass() {
        byte[] bytes = engine.serialize(new ArrayList<>(List.of(new Witness[] {new Witness("w")})));
        INSTANTIATED.set(0);

        assertThatThrownBy(() -> engine.deserialize(bytes)).hasMessageContainingAll("Witness", "trusted-packages");
        assertThat(INSTANTIATED).hasValue(0);
    }

    @Test
    void refusesDeepNesting() {
        Object nested = "core";
        for (int i = 0; i < 100; i++) {
            nested = new HashSet<>(Set.of(nested));
        }
        byte[] bytes = engine.serialize(nested);

        assertThatThrownBy(() -> engine.deserialize(bytes)).hasMessageContaining("levels deep");
    }

    @Test
    void refusesAnArrayLongerThanItsBytes() {
        byte[] bytes = engine.serialize(new long[0]);
        ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, Integer.MAX_VALUE - 8);

        assertThatThrownBy(() -> engine.deserialize(bytes)).hasMessageContaining("more array elements");
    }

    @Test
    void readsLargeHonestValues() {
        List<Object> value = List.of(
                IntStream.range(0, 50_000).boxed().collect(Collectors.toMap(i -> i, i -> new HashSet<>(Set.of(true)))),
                new ArrayList<>(Collections.nCopies(100_000, null)));

        assertThat(engine.deserialize(engine.serialize(value))).isEqualTo(value);
    }
}
