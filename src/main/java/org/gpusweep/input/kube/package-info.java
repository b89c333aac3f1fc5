/**
 * Kubernetes manifests, dumps, Helm charts and live clusters as input.
 *
 * <p>Each object is bound to fabric8's model and at once reduced into an {@code Inventory}. Only
 * when all are read, in whatever order, does an {@code Assembly} expand controllers, do what the
 * API server does to a new pod, and give a cluster and a workload.
 */
@Internal
package org.gpusweep.input.kube;

import org.gpusweep.model.Internal;
