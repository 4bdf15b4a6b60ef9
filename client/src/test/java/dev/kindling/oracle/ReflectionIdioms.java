package dev.kindling.oracle;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Functions that look at classes. */
@SuppressWarnings("all")
final class ReflectionIdioms extends Idioms {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Label {
    String value();

    Level level() default Level.LOW;

    Class<?> type() default Void.class;
  }

  enum Level {
    LOW,
    HIGH
  }

  @Label(value = "bean", type = Part.class)
  public static class Bean {
    public static final String KIND = "kind";
    private static int count = 3;

    @Label(value = "x", level = Level.HIGH)
    private final int xCoord = Integer.parseInt("1");

    private List<Part> parts = List.of(new Part());

    public int getxCoord() {
      return xCoord;
    }

    protected synchronized String odd(int a) {
      return "odd" + a + count;
    }

    void usesTheClient(dev.kindling.Table table) {
      table.show();
    }

    static String helper() {
      return "helper";
    }
  }

  static class Part {
    String name = "part";
  }

  public static class Plugin {
    public String toString() {
      return "plugin";
    }
  }

  public interface Greeter {
    String greet(String name);
  }

  record Point(int x, @Label("why") int y) {}

  sealed interface Answer {
    record Yes() implements Answer {}

    record No() implements Answer {}
  }

  static class Box<T extends Number> {
    T value;
  }

  private static List<String> sorted(Object[] members) {
    return Arrays.stream(members).map(Object::toString).sorted().toList();
  }

  @Override
  protected void list() {
    travels("every method, with its modifiers", () -> x -> sorted(Bean.class.getDeclaredMethods()));
    travels(
        "every field and constructor",
        () ->
            x ->
                sorted(Bean.class.getDeclaredFields())
                    + " "
                    + sorted(Bean.class.getDeclaredConstructors()));
    travels(
        "a method called by name",
        () -> {
          Bean bean = new Bean();
          return x -> bean.getClass().getDeclaredMethod("odd", int.class).invoke(bean, 2);
        });
    travels(
        "a static method called by name",
        () -> x -> Bean.class.getDeclaredMethod("helper").invoke(null));
    travels(
        "the values of all fields",
        () -> {
          Object part = new Part();
          return x -> {
            List<Object> values = new ArrayList<>();
            for (Field field : part.getClass().getDeclaredFields()) values.add(field.get(part));
            return values;
          };
        });
    travels(
        "static fields read by name",
        () -> {
          Bean.count = 4;
          return x ->
              Bean.class.getField("KIND").get(null)
                  + " "
                  + Bean.class.getDeclaredField("count").getInt(null);
        });
    travels(
        "annotations and their defaults",
        () ->
            x ->
                Bean.class.getAnnotation(Label.class).type()
                    + " "
                    + Bean.class.getAnnotation(Label.class).level()
                    + Bean.class.getDeclaredField("xCoord").getAnnotation(Label.class).level());
    travels(
        "a captured annotation",
        () -> {
          Label label = Bean.class.getAnnotation(Label.class);
          return x -> label.value() + label.equals(Bean.class.getAnnotation(Label.class));
        });
    travels(
        "generic types",
        () ->
            x ->
                Bean.class.getDeclaredField("parts").getGenericType()
                    + " "
                    + Box.class.getTypeParameters()[0].getBounds()[0]);
    travels(
        "a captured generic type",
        () -> {
          java.lang.reflect.Type list = Bean.class.getDeclaredField("parts").getGenericType();
          java.lang.reflect.Type variable = Box.class.getTypeParameters()[0];
          return x -> list + " " + variable.equals(Box.class.getTypeParameters()[0]);
        });
    travels(
        "record components",
        () -> {
          Point point = new Point(1, 2);
          return x -> {
            var y = point.getClass().getRecordComponents()[1];
            return y.getAnnotation(Label.class).value() + y.getAccessor().invoke(point);
          };
        });
    travels(
        "permitted and nested classes",
        () ->
            x ->
                sorted(Answer.class.getPermittedSubclasses())
                    + " "
                    + sorted(Answer.class.getDeclaredClasses()));
    travels(
        "enum constants of a captured class",
        () -> {
          Class<Level> type = Level.class;
          return x -> type.getEnumConstants();
        });
    travels(
        "a class named in the code",
        () ->
            x ->
                Class.forName("dev.kindling.oracle.ReflectionIdioms$Plugin")
                    .getConstructor()
                    .newInstance());
    travels(
        "a class named in a captured string",
        () -> {
          String name = Plugin.class.getName();
          return x -> Class.forName(name).getConstructor().newInstance();
        });
    travels(
        "captured members",
        () -> {
          Method method = Bean.class.getMethod("getxCoord");
          Constructor<Bean> make = Bean.class.getConstructor();
          Field field = Part.class.getDeclaredField("name");
          return x -> method.invoke(make.newInstance()) + " " + field.get(new Part());
        });
    travels(
        "a method handle",
        () ->
            x -> {
              try {
                return MethodHandles.lookup()
                    .findVirtual(Bean.class, "getxCoord", MethodType.methodType(int.class))
                    .invoke(new Bean());
              } catch (Throwable e) {
                throw new Exception(e);
              }
            });
    travels(
        "a captured proxy",
        () -> {
          String hello = "hello ";
          Greeter greeter =
              (Greeter)
                  Proxy.newProxyInstance(
                      Greeter.class.getClassLoader(),
                      new Class<?>[] {Greeter.class},
                      (proxy, method, arguments) -> hello + method.getName() + arguments[0]);
          return x -> greeter.greet("you");
        });
    travels(
        "the bean introspector",
        () ->
            x ->
                Arrays.stream(
                        java.beans.Introspector.getBeanInfo(Bean.class).getPropertyDescriptors())
                    .map(p -> p.getName())
                    .toList());
  }
}
