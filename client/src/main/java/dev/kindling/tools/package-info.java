/**
 * What a tool that is built on Kindling needs, such as its own command: values as text, and files.
 */
@NullMarked
package dev.kindling.tools;

import org.jspecify.annotations.NullMarked;
