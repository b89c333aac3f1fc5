package org.gpusweep.input.kube.cel;

import java.util.List;
import org.gpusweep.model.Device;

/** The selectors of a request's class, and then its own. A device must pass them all. */
public record Selection(List<Expression> expressions) implements Device.Selector {
  @Override
  public boolean matches(Device device) {
    return on(device).matches();
  }

  /** The answer of the first that the device does not pass. */
  public Expression.Answer on(Device device) {
    for (Expression expression : expressions) {
      Expression.Answer answer = expression.on(device);
      if (!answer.matches()) {
        return answer;
      }
    }
    return new Expression.Answer(true, "");
  }
}
