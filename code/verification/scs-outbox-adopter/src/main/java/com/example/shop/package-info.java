/** A shop that knows only the README. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
