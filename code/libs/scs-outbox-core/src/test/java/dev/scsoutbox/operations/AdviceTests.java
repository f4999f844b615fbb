package dev.scsoutbox.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AdviceTests {

    @ParameterizedTest
    @EnumSource
    void quotesTheRunbook(Hold.Reason reason) throws IOException {
        assertThat(Files.readAllLines(Path.of("../../../docs/runbook.md")))
                .filteredOn(line -> line.contains("**" + reason.label() + "**"))
                .singleElement()
                .asString()
                .contains(Advice.on(reason, "a.B").runbook());
    }

    @Test
    void goesByTheErrorUnlessThatNamesWhatIsMissing() {
        assertThat(Advice.on(Hold.Reason.REFUSED, SendFailure.NoSuchPartition.class.getName())
                        .cure())
                .contains("Add partitions");
        assertThat(Advice.on(Hold.Reason.INCOMPATIBLE, "the class a.PushedBack").cause())
                .contains("lacks the class a.PushedBack");
    }
}
