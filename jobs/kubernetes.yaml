# Which policy would pack this cluster best?
#
# The cluster is synthetic. To ask about your own, put the file that `gpusweep import` writes in
# its place. See docs/kubernetes.md.
cluster: ../data/kubernetes
repack: true      # take the running pods off their nodes and place them again
inflation: 1.2    # add copies of its pods until they ask for 120% of the GPUs
policy: [kube-default, kube-most-allocated, best-fit, fgd, min-waste]
seed: 1..20
