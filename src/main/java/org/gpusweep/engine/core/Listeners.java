package org.gpusweep.engine.core;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** A run's listeners. Of what happens to every pod, each is told only what it has a method for. */
final class Listeners {
  Listener[] all = {};
  Listener[] ofTrying = {};
  Listener[] ofBound = {};
  Listener[] ofStarted = {};
  Listener[] ofStopped = {};
  Listener[] ofElapsing = {};

  void add(Listener listener) {
    Set<String> own = new HashSet<>();
    for (Method method : listener.getClass().getMethods()) {
      if (method.getDeclaringClass() != Listener.class) {
        own.add(method.getName());
      }
    }
    all = plus(all, listener);
    ofTrying = own.contains("trying") ? plus(ofTrying, listener) : ofTrying;
    ofBound = own.contains("bound") ? plus(ofBound, listener) : ofBound;
    ofStarted = own.contains("started") ? plus(ofStarted, listener) : ofStarted;
    ofStopped = own.contains("stopped") ? plus(ofStopped, listener) : ofStopped;
    ofElapsing = own.contains("elapsing") ? plus(ofElapsing, listener) : ofElapsing;
  }

  private static Listener[] plus(Listener[] listeners, Listener another) {
    Listener[] more = Arrays.copyOf(listeners, listeners.length + 1);
    more[listeners.length] = another;
    return more;
  }
}
