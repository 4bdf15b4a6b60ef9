package dev.kindling.internal.driver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entry point on the driver, and the text form of what goes in and out. */
public final class DriverCall {
  /** A task's result or, with none, what went wrong. */
  public record Reply(@Nullable Object value, Status status, String problem)
      implements Serializable {}

  public enum Status {
    DONE,
    /** This server does not run the call on its driver. */
    UNAVAILABLE,
    /** The task declined, and the problem is a whole message. */
    REFUSED,
    FAILED
  }

  /** Thrown by a task that declines, with a message for the user. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  /** The client reads the server's reply, so only plain values may be in it. */
  private static final String PLAIN_VALUES =
      "maxdepth=10;dev.kindling.internal.driver.*;java.lang.Object;java.lang.String;java.lang.Boolean;java.lang.Enum;java.util.CollSer;java.util.ImmutableCollections$*;!*";

  private DriverCall() {}

  /** Every class of this package. */
  public static List<Class<?>> classes() {
    return Stream.of(
            AbortWrite.class,
            BeginWrite.class,
            CatalogEntry.class,
            CommitWrite.class,
            Destination.class,
            DriverCall.class,
            DriverTask.class,
            FileLists.class,
            FindPaths.class,
            FolderFacts.class,
            FolderNotes.class,
            Folders.class,
            ForgetTable.class,
            HadoopStorage.class,
            InspectFolder.class,
            InspectTable.class,
            LocalStorage.class,
            Moves.class,
            RequireColumns.class,
            ScalaObject.class,
            SparkDriver.class,
            StagingArea.class,
            Strays.class,
            Storage.class,
            WriteMode.class)
        .flatMap(type -> Arrays.stream(type.getNestMembers()))
        .toList();
  }

  /** Called by Spark. */
  public static String call(String request) {
    SparkDriver driver;
    try {
      driver = SparkDriver.ofThisThread();
    } catch (IOException | RuntimeException e) {
      return encode(new Reply(null, Status.UNAVAILABLE, e.toString()));
    }
    // A cancellation interrupts this thread, and must not stop a commit halfway.
    return encode(
        CompletableFuture.supplyAsync(
                () -> run(request, driver), work -> new Thread(work, "kindling-write").start())
            .join());
  }

  private static Reply run(String request, SparkDriver driver) {
    try {
      return new Reply(((DriverTask<?>) decode(request)).run(driver), Status.DONE, "");
    } catch (Refusal e) {
      return new Reply(null, Status.REFUSED, Objects.toString(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      return new Reply(null, Status.FAILED, e.toString());
    }
  }

  public static String encode(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  public static Object decode(String text) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(PLAIN_VALUES));
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
