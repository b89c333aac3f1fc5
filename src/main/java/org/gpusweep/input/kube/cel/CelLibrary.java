package org.gpusweep.input.kube.cel;

import static dev.cel.common.types.SimpleType.BOOL;
import static dev.cel.common.types.SimpleType.DOUBLE;
import static dev.cel.common.types.SimpleType.DYN;
import static dev.cel.common.types.SimpleType.INT;
import static dev.cel.common.types.SimpleType.STRING;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.TypeParamType;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.gpusweep.model.Device;

/** The variables and functions that Kubernetes gives a device selector. */
final class CelLibrary {
  static final String DRIVER = "device.driver";
  static final String ATTRIBUTES = "device.attributes";
  static final String CAPACITY = "device.capacity";

  /** The API server's limit. */
  private static final int MAX_CHARS = 10 * 1024;

  private static final int MAX_REGEX_SIZE = 10_000;

  private static final CelType QUANTITY = OpaqueType.create("quantity");
  private static final CelType SEMVER = OpaqueType.create("semver");
  private static final CelType VALUE = TypeParamType.create("V");
  private static final CelType DOMAINS = OpaqueType.create("domains", VALUE);
  private static final Map<CelType, Class<?>> CLASSES =
      Map.of(
          STRING, String.class,
          INT, Long.class,
          BOOL, Boolean.class,
          QUANTITY, Amount.class,
          SEMVER, Semver.class,
          DOMAINS, DeviceView.Domains.class);

  /** Made when the first selector is. */
  static final Cel CEL = new CelLibrary().build();

  /** The newer runtime copies each map whole, which would hide what a selector looks at. */
  @SuppressWarnings("deprecation")
  private final CelBuilder builder = CelFactory.legacyCelBuilder();

  /** A quantity. Equal amounts are equal, however they were written. */
  private record Amount(BigDecimal value) implements Comparable<Amount> {
    Amount {
      value = value.stripTrailingZeros();
    }

    static Amount parse(String text) {
      if (text.matches("(?s).{65,}|.*[eE][+-]?\\d{4}.*")) {
        throw new IllegalArgumentException("the quantity is too large");
      }
      return new Amount(Quantity.parse(text).getNumericalAmount());
    }

    static BigDecimal of(Object number) {
      return number instanceof Amount amount ? amount.value : BigDecimal.valueOf((Long) number);
    }

    @Override
    public int compareTo(Amount other) {
      return value.compareTo(other.value);
    }
  }

  private CelLibrary() {}

  /** An attribute or a capacity, as an expression has it. */
  static Object valueOf(Object given) {
    return given instanceof Device.Version version
        ? Semver.parse(version.text(), false)
        : given instanceof BigDecimal amount ? new Amount(amount) : given;
  }

  private Cel build() {
    CelOptions options =
        CelOptions.current()
            .maxExpressionCodePointSize(MAX_CHARS)
            .maxRegexProgramSize(MAX_REGEX_SIZE)
            .enableHeterogeneousNumericComparisons(true)
            .build();
    builder
        .setOptions(options)
        .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
        .setResultType(BOOL)
        .addVar(DRIVER, STRING)
        .addVar(ATTRIBUTES, OpaqueType.create("domains", DYN))
        .addVar(CAPACITY, OpaqueType.create("domains", QUANTITY))
        .addCompilerLibraries(
            CelExtensions.bindings(),
            CelExtensions.strings(),
            CelExtensions.lists(),
            CelExtensions.sets(),
            CelExtensions.comprehensions(),
            CelExtensions.optional())
        .addRuntimeLibraries(
            CelExtensions.strings(),
            CelExtensions.lists(),
            CelExtensions.sets(),
            CelExtensions.comprehensions(),
            CelExtensions.optional());
    global(
        "_[_]",
        MapType.create(STRING, VALUE),
        a -> ((DeviceView.Domains) a[0]).get((String) a[1]),
        DOMAINS,
        STRING);
    global("@in", BOOL, a -> ((DeviceView.Domains) a[1]).has((String) a[0]), STRING, DOMAINS);
    quantities();
    versions();
    for (CelType type : List.of(QUANTITY, SEMVER)) {
      member("compareTo", INT, a -> (long) order(a), type, type);
      member("isGreaterThan", BOOL, a -> order(a) > 0, type, type);
      member("isLessThan", BOOL, a -> order(a) < 0, type, type);
    }
    return builder.build();
  }

  private void quantities() {
    global("quantity", QUANTITY, a -> Amount.parse((String) a[0]), STRING);
    global("isQuantity", BOOL, a -> works(() -> Amount.parse((String) a[0])), STRING);
    global("sign", INT, a -> (long) Amount.of(a[0]).signum(), QUANTITY);
    member("asInteger", INT, a -> Amount.of(a[0]).longValueExact(), QUANTITY);
    member("isInteger", BOOL, a -> works(Amount.of(a[0])::longValueExact), QUANTITY);
    member("asApproximateFloat", DOUBLE, a -> Amount.of(a[0]).doubleValue(), QUANTITY);
    for (CelType other : List.of(QUANTITY, INT)) {
      member(
          "add", QUANTITY, a -> new Amount(Amount.of(a[0]).add(Amount.of(a[1]))), QUANTITY, other);
      member(
          "sub",
          QUANTITY,
          a -> new Amount(Amount.of(a[0]).subtract(Amount.of(a[1]))),
          QUANTITY,
          other);
    }
  }

  private void versions() {
    Function<Object[], Object> parse =
        a -> Semver.parse((String) a[0], a.length > 1 && (Boolean) a[1]);
    for (CelType[] given : List.of(new CelType[] {STRING}, new CelType[] {STRING, BOOL})) {
      global("semver", SEMVER, parse, given);
      global("isSemver", BOOL, a -> works(() -> parse.apply(a)), given);
    }
    member("major", INT, a -> ((Semver) a[0]).major(), SEMVER);
    member("minor", INT, a -> ((Semver) a[0]).minor(), SEMVER);
    member("patch", INT, a -> ((Semver) a[0]).patch(), SEMVER);
  }

  private static int order(Object[] pair) {
    return pair[0] instanceof Amount amount
        ? amount.compareTo((Amount) pair[1])
        : ((Semver) pair[0]).compareTo((Semver) pair[1]);
  }

  private static boolean works(Supplier<Object> attempt) {
    try {
      return attempt.get() != null;
    } catch (IllegalArgumentException | ArithmeticException e) {
      return false;
    }
  }

  private void global(
      String name, CelType result, Function<Object[], Object> body, CelType... types) {
    declare(name, CelOverloadDecl.newGlobalOverload(idOf(name, types), result, types), body);
  }

  private void member(
      String name, CelType result, Function<Object[], Object> body, CelType... types) {
    declare(name, CelOverloadDecl.newMemberOverload(idOf(name, types), result, types), body);
  }

  private static String idOf(String name, CelType[] types) {
    return name + Arrays.stream(types).map(CelType::name).toList();
  }

  // The bodies are the pure functions above, but Function cannot say so.
  @SuppressWarnings("Immutable")
  private void declare(String name, CelOverloadDecl overload, Function<Object[], Object> body) {
    List<Class<?>> classes =
        overload.parameterTypes().stream().<Class<?>>map(CLASSES::get).toList();
    builder
        .addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(name, overload))
        .addFunctionBindings(CelFunctionBinding.from(overload.overloadId(), classes, body::apply));
  }
}
