package dev.scsoutbox.internal.codec;

import java.util.List;

/**
 * What the capturing instance says of a row, so that another can tell whether it would publish the row faithfully.
 *
 * @param binder the name of the binder's configuration
 * @param declared whether the binding was declared, and not just the name of a destination
 * @param rerouted whether the destination is another than the binding's own
 * @param forCdc whether Kafka Connect may publish it
 * @param needs what the publishing instance must have, in words that an operator understands
 */
public record Origin(String binder, boolean declared, boolean rerouted, boolean forCdc, List<String> needs) {}
