/** What starting another JVM takes: its jars, its command line, and the user's folders. */
@NullMarked
package dev.kindling.local.launch;

import org.jspecify.annotations.NullMarked;
