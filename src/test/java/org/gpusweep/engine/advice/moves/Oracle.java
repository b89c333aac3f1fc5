package org.gpusweep.engine.advice.moves;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.moves.Site.Guest;

/** Tries every sequence of moves on a {@link Site}, with none of the product's code. */
final class Oracle {
  private final Site site;
  private final List<Guest> guests;

  /** Each guest's host, and last the number of evictions that the budget has seen. */
  private int[] at;

  record Best(int moves, long work) {}

  Oracle(Site site) {
    this.site = site;
    guests = site.guests;
    at = IntStream.concat(guests.stream().mapToInt(guest -> guest.host), IntStream.of(0)).toArray();
  }

  /** The fewest moves, and their least work; null if there are none. */
  Best search() {
    Map<List<Integer>, Long> level = Map.of(key(), 0L);
    Set<List<Integer>> seen = new HashSet<>(level.keySet());
    for (int moves = 0; !level.isEmpty(); moves++) {
      Map<List<Integer>, Long> next = new HashMap<>();
      long least = Long.MAX_VALUE;
      for (var state : level.entrySet()) {
        at = state.getKey().stream().mapToInt(Integer::intValue).toArray();
        least = jobFits() ? Math.min(least, state.getValue()) : least;
        for (int guest = 0; guest < guests.size(); guest++) {
          for (int host = 0; host < site.hosts.size(); host++) {
            int[] before = at.clone();
            if (move(guest, host) && !seen.contains(key())) {
              next.merge(key(), state.getValue() + work(guests.get(guest)), Math::min);
            }
            at = before;
          }
        }
      }
      if (least < Long.MAX_VALUE) {
        return new Best(moves, least);
      }
      seen.addAll(next.keySet());
      level = next;
    }
    return null;
  }

  static long work(Guest guest) {
    return (1000L * guest.gpus + guest.cpus) * (guest.ageS + 1);
  }

  int hostOf(int guest) {
    return at[guest];
  }

  /** Makes the move, if it is allowed. */
  boolean move(int index, int host) {
    Guest guest = guests.get(index);
    Integer budget = site.budgets.get(guest.app);
    if (guest.sort != Site.Sort.PLAIN
        || at[index] == host
        || !fits(index, host)
        || (budget != null && at[guests.size()] >= budget)) {
      return false;
    }
    at[index] = host;
    at[guests.size()] += budget == null ? 0 : 1;
    return true;
  }

  boolean jobFits() {
    return seats(site.minMember);
  }

  private boolean seats(int count) {
    boolean found = count == 0;
    for (int guest = 0; guest < guests.size() && !found; guest++) {
      for (int host = 0; at[guest] < 0 && host < site.hosts.size() && !found; host++) {
        if (fits(guest, host)) {
          at[guest] = host;
          found = seats(count - 1);
          at[guest] = -1;
        }
      }
    }
    return found;
  }

  /** Whether it fits there, once it has left where it is. */
  boolean fits(int index, int host) {
    Guest guest = guests.get(index);
    Site.Host node = site.hosts.get(host);
    int gpus = guest.gpus;
    int cpus = guest.cpus;
    boolean partnerNear = false;
    boolean anyPartner = false;
    for (int i = 0; i < guests.size(); i++) {
      Guest other = guests.get(i);
      if (i == index || at[i] < 0) {
        continue;
      }
      boolean sameHost = at[i] == host;
      boolean sameZone = site.hosts.get(at[i]).zone().equals(node.zone());
      gpus += sameHost ? other.gpus : 0;
      cpus += sameHost ? other.cpus : 0;
      anyPartner |= other.app.equals(guest.joins);
      partnerNear |= other.app.equals(guest.joins) && sameZone;
      if ((sameHost && guest.port && other.port)
          || (guest.shuns.equals(other.app) && (guest.within.equals("zone") ? sameZone : sameHost))
          || (other.shuns.equals(guest.app)
              && (other.within.equals("zone") ? sameZone : sameHost))) {
        return false;
      }
    }
    return gpus <= node.gpus()
        && cpus <= node.cpus()
        && (guest.pool.isEmpty() || guest.pool.equals(node.pool()))
        && (guest.joins.isEmpty() || partnerNear || (!anyPartner && guest.joins.equals(guest.app)));
  }

  private List<Integer> key() {
    return Arrays.stream(at).boxed().toList();
  }
}
