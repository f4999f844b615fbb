package dev.scsoutbox.internal.actuator;

import java.util.Locale;

/** Wording that answers share. */
final class Words {

    private Words() {}

    static String count(long count, String noun) {
        return String.format(Locale.ENGLISH, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
