package dev.kindling.internal.ship;

import dev.kindling.FunctionException;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.Unshippable;
import dev.kindling.internal.task.RecordAdapter;
import dev.kindling.internal.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.Objects;

/**
 * A function ready to travel.
 *
 * @param code its description for the plan
 * @param artifacts the uploads that the description refers to
 * @param contents what those hold, for people to read
 */
public record Shipment(Code code, List<Transport.Artifact> artifacts, List<Item> contents) {
  /** One thing that travels. No part of it is a value of the user's. */
  public record Item(String kind, String name, long bytes, String why) {}

  /** Captures a function with the values that it and the static fields it reads have now. */
  public static Shipment of(String verb, Object function, Extras extras, String connection) {
    Class<?> type = RecordAdapter.unwrap(Objects.requireNonNull(function, "function")).getClass();
    try {
      ClassPath classPath = new ClassPath(type, extras.classes(), extras.jars());
      Hierarchy hierarchy = new Hierarchy(classPath);
      Survey survey = new Surveyor(function, extras, classPath, hierarchy).survey();
      ClassLoader home =
          Objects.requireNonNullElse(type.getClassLoader(), ClassLoader.getSystemClassLoader());
      return new Bundler(survey, classPath, hierarchy).bundle(connection, home, extras.jars());
    } catch (Unshippable e) {
      throw new FunctionException(verb + ": " + e.getMessage(), null, e.getCause(), null);
    } catch (InaccessibleObjectException e) {
      throw new FunctionException(verb + ": " + e.getMessage(), null, e, null);
    } catch (IOException | UncheckedIOException | LinkageError e) {
      throw new FunctionException(verb + ": the function could not be packed: " + e, null, e, null);
    }
  }
}
