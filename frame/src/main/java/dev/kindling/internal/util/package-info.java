/** Small helpers for names, text, files and reflection, shared by the client and the cluster. */
@NullMarked
package dev.kindling.internal.util;

import org.jspecify.annotations.NullMarked;
