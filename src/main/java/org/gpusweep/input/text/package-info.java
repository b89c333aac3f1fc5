/**
 * Files as people save them: where they are ({@link org.gpusweep.input.text.Source}), their text in
 * any encoding, and YAML or JSON as trees that know their lines. Every fault is an {@link
 * org.gpusweep.model.InputException}, and {@link org.gpusweep.input.text.Limits} bounds time and
 * memory.
 */
@Internal
package org.gpusweep.input.text;

import org.gpusweep.model.Internal;
