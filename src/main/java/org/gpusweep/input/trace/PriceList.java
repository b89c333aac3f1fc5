package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Csv;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Numeral;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Prices;

/** Reads a CSV file of what each type of node costs for an hour. */
public final class PriceList {
  private static final String TYPE = "instance_type";
  private static final String PRICE = "price_per_hour";

  /** A sign or a code of a currency, before or after the number. */
  private static final Pattern CURRENCY =
      Pattern.compile("^(\\p{Sc}|[A-Z]{2,3}\\p{Sc}?)\\h*|\\h*(\\p{Sc}|[A-Z]{3})$");

  private PriceList() {}

  public static Prices read(Source source) {
    CsvHeader header =
        CsvHeader.find(Text.head(source, CsvHeader.SEARCHED_CHARS), List.of(TYPE, PRICE), 2)
            .orElseThrow(
                () ->
                    InputException.at(
                        source.label(), 1, "expected a header with " + TYPE + " and " + PRICE));
    Map<String, Double> prices = new LinkedHashMap<>();
    Set<String> currencies = new TreeSet<>();
    try (Csv csv = Csv.open(source, header, true)) {
      while (csv.next()) {
        String type = csv.cell(csv.columns().indexOf(TYPE));
        String cell = csv.cell(csv.columns().indexOf(PRICE));
        BiFunction<String, String, InputException> fault =
            (column, cause) -> InputException.at(source.label(), csv.line(), column, cause);
        if (type.isEmpty()) {
          throw fault.apply(TYPE, "is empty");
        }
        CURRENCY
            .matcher(cell)
            .results()
            .forEach(sign -> currencies.add(sign.group().replaceAll("\\h", "")));
        if (currencies.size() > 1) {
          throw fault.apply(
              PRICE,
              "prices are in " + String.join(" and ", currencies) + "; give all in one currency");
        }
        double price = price(cell, header.separator(), cause -> fault.apply(PRICE, cause));
        if (prices.getOrDefault(type, price) != price) {
          throw fault.apply(TYPE, Text.quote(type) + " has another price further up");
        }
        prices.put(type, price);
      }
    }
    if (prices.isEmpty()) {
      throw InputException.at(source.label(), header.line(), "no price follows the header");
    }
    return new Prices(prices);
  }

  /** Where commas part the cells, a number such as 3.673 has a decimal point. */
  private static double price(String cell, char separator, Function<String, InputException> fault) {
    Numeral numeral = Numeral.parse(CURRENCY.matcher(cell).replaceAll(""));
    if (numeral == null) {
      throw fault.apply(cell.isEmpty() ? "is empty" : Text.quote(cell) + " is not a number");
    }
    BigDecimal price =
        numeral.certain() == null && separator == ',' && !cell.contains(",")
            ? numeral.withPoint()
            : numeral.certain();
    if (price == null) {
      throw fault.apply(
          Text.quote(cell) + " could be read in two ways; write it with two or four decimals");
    }
    if (price.signum() < 0 || price.doubleValue() > 1e12) {
      throw fault.apply(Text.quote(cell) + " is not a price from 0 up");
    }
    return price.doubleValue();
  }
}
