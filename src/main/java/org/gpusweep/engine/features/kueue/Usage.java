package org.gpusweep.engine.features.kueue;

import java.util.Arrays;

/** Amounts of quota. A slot is one resource of one flavor, by its number in {@link QuotaTree}. */
final class Usage {
  int size;
  int[] slots = new int[1];
  long[] amounts = new long[1];

  static Usage of(int slot, long amount) {
    Usage usage = new Usage();
    usage.add(slot, amount);
    return usage;
  }

  void add(int slot, long amount) {
    int at = 0;
    while (at < size && slots[at] != slot) {
      at++;
    }
    if (at == slots.length) {
      slots = Arrays.copyOf(slots, 2 * at);
      amounts = Arrays.copyOf(amounts, 2 * at);
    }
    size = Math.max(size, at + 1);
    slots[at] = slot;
    amounts[at] += amount;
  }

  void add(Usage other, int sign) {
    for (int i = 0; i < other.size; i++) {
      add(other.slots[i], sign * other.amounts[i]);
    }
  }

  long at(int slot) {
    for (int i = 0; i < size; i++) {
      if (slots[i] == slot) {
        return amounts[i];
      }
    }
    return 0;
  }

  boolean touches(Usage other) {
    for (int i = 0; i < other.size; i++) {
      if (at(other.slots[i]) > 0) {
        return true;
      }
    }
    return false;
  }
}
