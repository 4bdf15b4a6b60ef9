/** What each verb means: from a table's state and the verb's arguments to a new plan. */
@NullMarked
package dev.kindling.internal.verbs;

import org.jspecify.annotations.NullMarked;
