package org.gpusweep.input.kube.cel;

import dev.cel.common.CelValidationException;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.model.Device;
import org.jspecify.annotations.Nullable;

/**
 * One device selector. It is evaluated once for each kind of device: devices are of a kind if they
 * agree in all that the evaluation has looked at.
 */
public final class Expression implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_STEPS = 100_000;
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_PATTERN = 1_000_000;
  private static final Pattern REPEAT = Pattern.compile("([)}]?)\\{(?:\\d*,)?(\\d+),?(?=})");

  private final String text;
  private transient CelRuntime.@Nullable Program program;
  private transient @Nullable Map<List<DeviceView.Look>, Map<List<@Nullable Object>, Answer>> known;

  /** The fault is empty unless the evaluation failed. */
  public record Answer(boolean matches, String fault) {}

  /** Throws an {@link IllegalArgumentException} with the cause if the text does not compile. */
  public Expression(String text) {
    this.text = text;
    program = compile(text);
  }

  private static CelRuntime.Program compile(String text) {
    try {
      return CelLibrary.CEL.createProgram(CelLibrary.CEL.compile(text).getAst());
    } catch (CelValidationException e) {
      throw new IllegalArgumentException(e.getErrors().get(0).getMessage(), e);
    } catch (CelEvaluationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public String text() {
    return text;
  }

  public synchronized Answer on(Device device) {
    if (known == null) {
      known = new LinkedHashMap<>();
    }
    for (var kinds : known.entrySet()) {
      Answer answer = kinds.getValue().get(kindOf(device, kinds.getKey()));
      if (answer != null) {
        return answer;
      }
    }
    DeviceView view = new DeviceView(device);
    Answer answer = evaluate(view);
    List<DeviceView.Look> looks = List.copyOf(view.looks);
    known.computeIfAbsent(looks, first -> new HashMap<>()).put(kindOf(device, looks), answer);
    return answer;
  }

  /** How often it has been evaluated. */
  synchronized int evaluations() {
    return known == null ? 0 : known.values().stream().mapToInt(Map::size).sum();
  }

  private static List<@Nullable Object> kindOf(Device device, List<DeviceView.Look> looks) {
    List<@Nullable Object> kind = new ArrayList<>(List.of(device.driver()));
    looks.forEach(look -> kind.add(look.at(device)));
    return kind;
  }

  private Answer evaluate(DeviceView view) {
    program = program == null ? compile(text) : program;
    int[] steps = {0};
    try {
      Object result =
          program.trace(
              view.variables(),
              (step, value) -> {
                if (++steps[0] > MAX_STEPS
                    || isTooLarge(value, new int[1])
                    || isVastPattern(value)) {
                  throw new IllegalArgumentException("it takes too many steps, or too much memory");
                }
              });
      return result instanceof Boolean matches
          ? new Answer(matches, "")
          : new Answer(false, "it gives neither true nor false");
    } catch (StackOverflowError e) {
      // The library never ends a cel.bind whose value uses an outer variable of the same name.
      return new Answer(false, "it is nested too deeply; give each cel.bind a name of its own");
    } catch (CelEvaluationException | IllegalArgumentException e) {
      return new Answer(
          false,
          String.valueOf(e.getMessage()).replaceFirst("^evaluation error[^ ]*( at [^ ]*)? ", ""));
    }
  }

  /** The library would build a regular expression's whole program before it measures it. */
  private static boolean isVastPattern(Object value) {
    if (!(value instanceof String string) || string.indexOf('{') < 0) {
      return false;
    }
    double size = string.length();
    double copies = 1;
    for (Matcher repeat = REPEAT.matcher(string); repeat.find(); ) {
      double times = Math.max(1, Double.parseDouble(repeat.group(2)));
      boolean ofGroup = !repeat.group(1).isEmpty();
      size += ofGroup ? 0 : times;
      copies *= ofGroup ? times : 1;
    }
    return size * copies > MAX_PATTERN;
  }

  /** Counts through nested lists, as a few that hold each other twice can be vast. */
  private static boolean isTooLarge(Object value, int[] size) {
    size[0] += value instanceof String string ? string.length() / 4 + 1 : 1;
    Collection<?> parts = value instanceof Collection<?> list ? list : List.of();
    return size[0] > MAX_LENGTH || parts.stream().anyMatch(part -> isTooLarge(part, size));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expression that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
