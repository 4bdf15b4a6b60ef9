package dev.kindling.internal.polyglot;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vectors;
import dev.kindling.polyglot.ScriptException;
import dev.kindling.udf.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script on the parts of one task, in one worker at a time. The parts that the engine has
 * announced go in one request, and each call of {@link #run} reads one reply.
 */
public final class ScriptRunner implements FunctionRunner {
  private static final int PARTS_IN_REQUEST = 1024;

  /** A larger part begins a request: a worker that has no room for it fails the first. */
  private static final long SHARING_BYTES = 4 << 20;

  private final Script script;
  private final Job.Shape shape;
  private final @Nullable Schema declared;
  private final BooleanSupplier cancelled;
  private final Deque<Input> announced = new ArrayDeque<>();
  private final Deque<Sent> sent = new ArrayDeque<>();
  private @Nullable Worker worker;
  private @Nullable ResultFitter fitter;
  private boolean inStep;

  private record Sent(Input input, Part part, List<StructVector> tables, StructVector key) {
    boolean isLarge() {
      return tables.stream().mapToLong(StructVector::byteSize).sum() > SHARING_BYTES;
    }
  }

  public ScriptRunner(
      Script script, Job.Shape shape, @Nullable Schema declared, BooleanSupplier cancelled) {
    this.script = script;
    this.shape = shape;
    this.declared = declared;
    this.cancelled = cancelled;
  }

  @Override
  public void keepRowsInStep() {
    inStep = true;
  }

  @Override
  public int readAhead() {
    return PARTS_IN_REQUEST;
  }

  @Override
  public void expect(List<Input> parts) {
    announced.clear();
    announced.addAll(parts);
  }

  @Override
  public Stream<Frame> run(Input input) throws InterruptedException {
    return shape.takesWholeParts() ? Stream.of(runWhole(input)) : runBatches(input);
  }

  @SuppressWarnings("ReferenceEquality") // The engine passes the objects that it announced.
  private Frame runWhole(Input input) throws InterruptedException {
    announced.remove(input);
    if (sent.isEmpty() || sent.element().input() != input) {
      sendFrom(input);
    }
    Sent call = sent.remove();
    Worker running = Objects.requireNonNull(worker);
    int owed = running.unanswered();
    Reply reply = new Reply(running, call.part(), call.tables(), Collections.emptyIterator());
    List<StructVector> pieces = new ArrayList<>();
    Refusal unfit = null;
    try {
      // A result that does not fit is read to its end, so that the next part gets its own reply.
      while (running.unanswered() == owed) {
        try {
          Optional.ofNullable(running.next(reply)).ifPresent(pieces::add);
        } catch (Refusal e) {
          unfit = unfit == null ? e : unfit;
        }
      }
    } finally {
      if (running.unanswered() == owed) {
        close();
      }
    }
    if (unfit != null) {
      throw unfit;
    }
    return join(pieces);
  }

  private static Frame join(List<StructVector> pieces) {
    List<StructVector> full = pieces.stream().filter(piece -> piece.size() > 0).toList();
    if (full.size() < 2) {
      return pieces.isEmpty() ? Frame.of() : Frames.wrap((full.isEmpty() ? pieces : full).get(0));
    }
    try {
      return Frames.wrap((StructVector) Vectors.concat(List.copyOf(full)));
    } catch (ConversionException e) {
      throw new Refusal(
          "the pieces of the result do not agree: " + e.getMessage(),
          "Give each the same columns.");
    }
  }

  /** Sends this part, and the announced ones up to the first that is large or cannot be sent. */
  private void sendFrom(Input first) throws InterruptedException {
    List<Sent> parts = new ArrayList<>(List.of(checked(first)));
    for (Input next : announced) {
      try {
        Sent part = checked(next);
        if (part.isLarge()) {
          break;
        }
        parts.add(part);
      } catch (Refusal thrownAgainInItsTurn) {
        break;
      }
    }
    Worker running = ready(parts.get(0).part());
    String sizes =
        parts.stream().map(part -> sizes(part.tables())).collect(Collectors.joining(";"));
    running.send(
        request("parts", sizes, parts.get(0).tables(), parts.get(0).part()),
        parts.size(),
        () ->
            running
                .codec()
                .writeParts(
                    parts.stream().map(Sent::tables).toList(),
                    parts.stream().map(Sent::key).toList()));
    sent.addAll(parts);
  }

  private static String sizes(List<StructVector> tables) {
    return tables.get(0).size() + (tables.size() == 1 ? "" : "," + tables.get(1).size());
  }

  private Sent checked(Input input) throws InterruptedException {
    List<Frame> frames = shape == Job.Shape.COGROUP ? input.sides() : List.of(input.whole());
    Part part = input.part();
    return new Sent(
        input,
        part,
        frames.stream().map(frame -> checked(Frames.unwrap(frame))).toList(),
        key(part));
  }

  private StructVector checked(StructVector table) {
    try {
      Codec.check(script.language, table);
      return table;
    } catch (ConversionException e) {
      throw new Refusal(
          "a value would change on its way to " + script.language.title + ", in " + e.getMessage(),
          "Cast the column to another type, such as binary or string, or drop it.");
    }
  }

  private StructVector key(Part part) {
    StructBuilder key = new StructBuilder(part.key().schema(), 1);
    key.addFields(part.key().values());
    return checked(key.build());
  }

  private List<String> request(String kind, String sizes, List<StructVector> tables, Part part) {
    String grouped = Boolean.toString(part.key().schema().size() > 0);
    List<String> words =
        new ArrayList<>(
            List.of(
                kind, sizes, Integer.toString(tables.size()), grouped, Boolean.toString(inStep)));
    words.addAll(fitter(part).wishes(tables));
    return words;
  }

  private ResultFitter fitter(Part part) {
    if (fitter == null) {
      fitter = new ResultFitter(script.language, declared, part.key().schema().names());
    }
    return fitter;
  }

  private Stream<Frame> runBatches(Input input) throws InterruptedException {
    Part part = input.part();
    Iterator<Frame> source = input.batches().iterator();
    Lookahead<StructVector> batches =
        Lookahead.of(() -> source.hasNext() ? checked(Frames.unwrap(source.next())) : null);
    List<StructVector> first = Stream.ofNullable(batches.peek()).toList();
    StructVector key = key(part);
    Worker running = ready(part);
    running.send(
        request("stream", "0", first, part),
        1,
        () -> running.codec().writeParts(List.of(List.of()), List.of(key)));
    Reply reply = new Reply(running, part, first, batches);
    return Lookahead.of(() -> nextOf(running, reply)).stream().map(Frames::wrap);
  }

  private static @Nullable StructVector nextOf(Worker running, Reply reply) {
    try {
      return running.next(reply);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException(e.getMessage());
    }
  }

  /** A worker that owes nothing. A script that cannot be loaded is no fault of one part. */
  private Worker ready(Part part) throws InterruptedException {
    if (worker != null && worker.isReady()) {
      return worker;
    }
    close();
    try {
      worker = WorkerPool.shared().take(script, part, cancelled);
      return worker;
    } catch (Refusal e) {
      throw Refusal.ofQuery(String.valueOf(e.getMessage()), e.fix());
    } catch (ScriptException e) {
      Refusal broken =
          Refusal.ofQuery(
              "the top-level code of " + script.sources.main() + " failed", e.toString());
      broken.initCause(e);
      throw broken;
    } catch (IOException e) {
      throw Refusal.ofQuery(
          script.language.title + " could not be started on " + Machine.name() + ": " + e,
          "A worker needs a child process, a loopback socket and a temporary folder.");
    }
  }

  @Override
  public void close() {
    sent.clear();
    if (worker != null) {
      WorkerPool.shared().giveBack(worker);
      worker = null;
    }
  }

  private final class Reply implements Worker.Caller {
    private final Worker running;
    private final Part part;
    private final Iterator<StructVector> batches;
    private List<StructVector> inputs;

    Reply(Worker running, Part part, List<StructVector> inputs, Iterator<StructVector> batches) {
      this.running = running;
      this.part = part;
      this.inputs = inputs;
      this.batches = batches;
    }

    @Override
    public StructVector read(InputStream result, boolean named) throws IOException {
      try {
        return fitter(part).read(running.codec(), result, named, inputs);
      } catch (IllegalArgumentException e) {
        throw new Refusal(
            running.mask("the result cannot go to Spark: " + e.getMessage()),
            "Convert it in the function, or declare another type.");
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }

    @Override
    public @Nullable StructVector nextBatch() {
      if (!batches.hasNext()) {
        return null;
      }
      inputs = List.of(batches.next());
      return inputs.get(0);
    }

    @Override
    public void warn(String text) {
      part.warn(text);
    }
  }
}
