/**
 * The API for authors of plugins: scores, queue orders, filters and deschedulers. This package and
 * the types that it exposes keep working in every later release, except what is marked {@link
 * org.gpusweep.model.Internal}.
 *
 * <p>Implement {@link org.gpusweep.plugin.PluginFactory}, list the class in {@code
 * META-INF/services/org.gpusweep.plugin.PluginFactory}, and pass the jar with {@code --jars}.
 */
package org.gpusweep.plugin;
