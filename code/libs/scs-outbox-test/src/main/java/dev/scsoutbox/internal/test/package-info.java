/** What the contract suite shares with the project's own tests. */
@NullMarked
package dev.scsoutbox.internal.test;

import org.jspecify.annotations.NullMarked;
