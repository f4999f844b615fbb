/** Support for an application's tests, and the contract suite for stores. */
@NullMarked
package dev.scsoutbox.test;

import org.jspecify.annotations.NullMarked;
