package org.gpusweep.engine.queue;

import java.util.Objects;
import java.util.function.Predicate;
import org.gpusweep.model.SideStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LineIndex} is for pods, for lines whose {@link Want} is not known when the run
 * starts. It is a treap in order of want, in which every branch knows its foremost line and the
 * least that any of its lines asks for. A line must not change its want or its order while it is
 * here.
 */
final class WantTree {
  private @Nullable Branch root;

  private static final class Branch {
    final Line line;
    final long weight;
    @Nullable Branch left;
    @Nullable Branch right;
    Want least;
    long foremost;

    Branch(Line line) {
      this.line = line;
      weight = SideStream.nth(0, line.order);
      least = line.want;
      foremost = line.order;
    }

    boolean isAfter(Line other) {
      int byAsk = line.want.compareTo(other.want);
      return byAsk == 0 ? line.order > other.order : byAsk > 0;
    }

    Branch with(@Nullable Branch newLeft, @Nullable Branch newRight) {
      left = newLeft;
      right = newRight;
      least = line.want;
      foremost = line.order;
      cover(left);
      cover(right);
      return this;
    }

    private void cover(@Nullable Branch child) {
      if (child != null) {
        least = child.least.min(least);
        foremost = Math.min(foremost, child.foremost);
      }
    }
  }

  void add(Line line) {
    root = add(root, new Branch(line));
  }

  void remove(Line line) {
    root = remove(Objects.requireNonNull(root), line);
  }

  boolean isEmpty() {
    return root == null;
  }

  /** Whether any line stands before that order. */
  boolean hasBefore(long order) {
    return foremost(root) < order;
  }

  /**
   * The foremost line before that order that fits.
   *
   * @param mayFit true of any want that is no more than that of a line that fits
   */
  @Nullable Line first(Predicate<Want> mayFit, Predicate<Line> fits, long before) {
    return search(root, mayFit, fits, before);
  }

  private static @Nullable Line search(
      @Nullable Branch branch, Predicate<Want> mayFit, Predicate<Line> fits, long before) {
    if (branch == null || branch.foremost >= before || !mayFit.test(branch.least)) {
      return null;
    }
    boolean leftFirst = foremost(branch.left) < foremost(branch.right);
    Line first = search(leftFirst ? branch.left : branch.right, mayFit, fits, before);
    long bound = first == null ? before : first.order;
    Line own = branch.line;
    if (own.order < bound && mayFit.test(own.want) && fits.test(own)) {
      first = own;
      bound = own.order;
    }
    Line better = search(leftFirst ? branch.right : branch.left, mayFit, fits, bound);
    return better != null ? better : first;
  }

  private static long foremost(@Nullable Branch branch) {
    return branch == null ? Long.MAX_VALUE : branch.foremost;
  }

  private static Branch add(@Nullable Branch branch, Branch leaf) {
    if (branch == null) {
      return leaf;
    }
    if (branch.isAfter(leaf.line)) {
      Branch left = add(branch.left, leaf);
      return left.weight > branch.weight
          ? left.with(left.left, branch.with(left.right, branch.right))
          : branch.with(left, branch.right);
    }
    Branch right = add(branch.right, leaf);
    return right.weight > branch.weight
        ? right.with(branch.with(branch.left, right.left), right.right)
        : branch.with(branch.left, right);
  }

  private static @Nullable Branch remove(Branch branch, Line line) {
    if (branch.line == line) {
      return join(branch.left, branch.right);
    }
    return branch.isAfter(line)
        ? branch.with(remove(Objects.requireNonNull(branch.left), line), branch.right)
        : branch.with(branch.left, remove(Objects.requireNonNull(branch.right), line));
  }

  private static @Nullable Branch join(@Nullable Branch left, @Nullable Branch right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return left.weight > right.weight
        ? left.with(left.left, join(left.right, right))
        : right.with(join(left, right.left), right.right);
  }
}
