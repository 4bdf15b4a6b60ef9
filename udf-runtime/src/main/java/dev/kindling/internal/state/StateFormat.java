package dev.kindling.internal.state;

import java.util.List;

/**
 * The tags of a state blob, which the client writes and {@link StateReader} reads.
 *
 * <pre>
 * blob  = count node*, count root*, count position*, item
 * root  = ASSIGN or REFILL, class name, field name, item
 * item  = NULL, a REFERENCE to a node, a primitive, a BLOCK of bytes, or FIELDS with their items
 * </pre>
 *
 * The positions are the order in which nodes that run code are completed. The last item is the
 * function. Both sides are the same version of Kindling, so the format has no version.
 */
public final class StateFormat {
  /** Among the positions: make sure here that every hash table finds its keys. */
  public static final int CHECK_TABLES = -1;

  /** Primitive types, by the number that stands for each. */
  public static final List<Class<?>> PRIMITIVES =
      List.of(
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class,
          void.class);

  private StateFormat() {}

  /** What a node is. */
  public enum NodeTag {
    STRING,
    INTERNED_STRING,
    BOX,
    CLASS,
    PRIMITIVE_ARRAY,
    ARRAY,
    /** The value of a static final field of a class that initializes itself on the cluster. */
    CONSTANT,
    /** Made by a {@link Factory}. */
    BUILT,
    /** Allocated, and then filled one class of its hierarchy at a time. */
    INSTANCE
  }

  /** How one class's share of an instance is filled. */
  public enum LevelTag {
    FIELDS,
    /** By its {@code readObject}. */
    HOOK,
    /** By {@code readExternal}, on an instance that its constructor made. */
    EXTERNAL,
    /** By {@link HashTables}. */
    TABLE,
    THREAD_LOCAL
  }

  /** What becomes of an instance once it is filled. */
  public enum Resolution {
    NONE,
    /** Others get what its {@code readResolve} gives. */
    REPLACE,
    /** Others hold it already, so it takes the fields of what its {@code readResolve} gives. */
    ABSORB
  }

  /** What an item is. */
  public enum ItemTag {
    NULL,
    /** The position of a node in this blob or, counted down from -1, in the statics' blob. */
    REFERENCE,
    PRIMITIVE,
    BLOCK,
    FIELDS
  }

  /** What happens to a static field. */
  public enum RootTag {
    ASSIGN,
    /** It keeps its collection, which takes the contents of another. */
    REFILL
  }
}
