package org.gpusweep.input.kube;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * Binds a tree to fabric8's model or to a custom resource's record, keeping only the allowed {@link
 * Fields}. Jackson's own binding would lose the line of each value, and builds its deserializers
 * for longer than a small cluster takes to simulate.
 */
final class ManifestBinder {
  private static final Binding TEXT = (tree, item) -> tree.text("");

  private final Annotations annotations = new Annotations();
  private final Map<Class<?>, Bean> beans = new HashMap<>();
  private final Map<String, Quantity> quantities = new HashMap<>();
  private final Warnings warnings;

  /** Makes the value of one type. */
  private interface Binding {
    Object bind(Tree tree, Item item);
  }

  /** A field that is bound. */
  private record Slot(Field field, Binding binding) {
    void fill(Object object, Tree tree, Item item) {
      try {
        field.set(object, binding.bind(tree, item));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("cannot bind " + field, e);
      }
    }
  }

  /**
   * A class of the model.
   *
   * @param known all its fields by their names in a manifest, in the model's order
   * @param kept those that are bound
   */
  private record Bean(
      Constructor<?> constructor, Set<String> known, Map<String, Slot> kept, boolean strict) {}

  ManifestBinder(Warnings warnings) {
    this.warnings = warnings;
  }

  /**
   * Null, with a warning, for a custom object that a cluster holds and that cannot be bound. An API
   * server checks those less than its own kinds.
   */
  @Nullable Item bind(Tree tree, Kind kind) {
    Item item = new Item(kind, tree, warnings);
    try {
      item.bound(bean(tree, kind.model, item));
      return item;
    } catch (InputException e) {
      if (!kind.isCustom()) {
        throw e;
      }
      item.excuse(e, "the object is left out");
      return null;
    }
  }

  private Binding bindingOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Binding element = bindingOf(arguments[arguments.length - 1]);
      return generic.getRawType() == List.class
          ? (tree, item) -> list(tree, element, item)
          : (tree, item) -> map(tree, element, key -> true, item);
    }
    if (type == String.class) {
      return TEXT;
    }
    if (type == Quantity.class) {
      return (tree, item) -> quantity(tree);
    }
    if (type == Boolean.class || type == boolean.class) {
      return (tree, item) -> tree.flag();
    }
    if (type == Long.class) {
      return (tree, item) -> tree.whole();
    }
    if (type == Integer.class) {
      return (tree, item) -> integer(tree);
    }
    if (type == IntOrString.class) {
      return (tree, item) -> intOrString(tree);
    }
    return (tree, item) -> bean(tree, (Class<?>) type, item);
  }

  private static int integer(Tree tree) {
    long number = tree.whole();
    if (number != (int) number) {
      throw tree.error(number + " is out of range");
    }
    return (int) number;
  }

  private static IntOrString intOrString(Tree tree) {
    String text = tree.text().strip();
    return text.matches("\\d{1,9}")
        ? new IntOrString(Integer.valueOf(text))
        : new IntOrString(text);
  }

  private static List<Object> list(Tree tree, Binding element, Item item) {
    List<Tree> items = tree.items();
    List<Object> list = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i).isPresent()) {
        list.add(element.bind(items.get(i), item));
      }
    }
    return list;
  }

  private static Map<String, Object> map(
      Tree tree, Binding element, Predicate<String> keeps, Item item) {
    Map<String, Object> map = new TreeMap<>();
    tree.entries()
        .forEach(
            (key, child) -> {
              if (keeps.test(key)) {
                map.put(key, element.bind(child, item));
              }
            });
    item.note(map, tree);
    return map;
  }

  private Object annotations(Tree tree, Item item) {
    return map(tree, TEXT, key -> annotations.keeps(key, item::warn), item);
  }

  /** A null is zero, as in the API server. */
  private Quantity quantity(Tree tree) {
    return quantities.computeIfAbsent(
        tree.text("0"),
        text -> {
          try {
            return Quantities.checked(text);
          } catch (IllegalArgumentException e) {
            throw tree.error(String.valueOf(e.getMessage()));
          }
        });
  }

  private Object bean(Tree tree, Class<?> type, Item item) {
    Bean bean = beans.computeIfAbsent(type, this::describe);
    try {
      if (type.isRecord()) {
        return record(tree, type, bean, item);
      }
      Object object = bean.constructor().newInstance();
      tree.entries()
          .forEach(
              (key, child) -> {
                Slot slot = bean.kept().get(key);
                if (slot == null) {
                  leaveOut(key, child, type, bean, item);
                } else if (child.isPresent()) {
                  slot.fill(object, child, item);
                }
              });
      item.note(object, tree);
      return object;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot bind " + type, e);
    }
  }

  private Object record(Tree tree, Class<?> type, Bean bean, Item item)
      throws ReflectiveOperationException {
    tree.entries()
        .forEach(
            (key, child) -> {
              if (!bean.known().contains(key)) {
                leaveOut(key, child, type, bean, item);
              }
            });
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Tree child = tree.get(component.getName());
      Class<?> of = component.getType();
      if (child.isPresent() || of.isRecord() || of.isInterface() || of == String.class) {
        values.add(bindingOf(component.getGenericType()).bind(child, item));
      } else {
        values.add(of == boolean.class ? Boolean.FALSE : null);
      }
    }
    Object object = bean.constructor().newInstance(values.toArray());
    item.note(object, tree);
    return object;
  }

  private static void leaveOut(String key, Tree value, Class<?> type, Bean bean, Item item) {
    if (!bean.strict() || !value.isPresent()) {
      return;
    }
    boolean known = bean.known().contains(key);
    if (!Fields.isHarmless(type, key, value, known)) {
      item.warn(
          value.path().replaceAll("\\[\\d+]", "[]"),
          known || type.isRecord()
              ? "not modelled, and is ignored"
              : "ignored: " + Suggestions.unknown("field", key, bean.known()));
    }
  }

  private Bean describe(Class<?> type) {
    Set<String> known = new LinkedHashSet<>();
    Map<String, Slot> kept = new HashMap<>();
    for (Field field : type.getDeclaredFields()) {
      JsonProperty property = field.getAnnotation(JsonProperty.class);
      if (property != null) {
        known.add(property.value());
        if (Fields.keeps(type, property.value())) {
          field.setAccessible(true);
          boolean isAnnotations =
              type == ObjectMeta.class && property.value().equals("annotations");
          kept.put(
              property.value(),
              new Slot(
                  field, isAnnotations ? this::annotations : bindingOf(field.getGenericType())));
        }
      }
    }
    List<Class<?>> parameters = new ArrayList<>();
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        known.add(component.getName());
        parameters.add(component.getType());
      }
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
      return new Bean(constructor, known, kept, Fields.isWrittenByPeople(type));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("cannot bind " + type, e);
    }
  }
}
