# The real servers and linters that CI uses. .ci/install creates this environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyspark=4.1.2
  - seaweedfs
  - kubernetes-server=1.34
  - kubernetes-client=1.34
  - etcd
  - kubernetes-helm
  - python-duckdb
  - pandas
  - pyarrow
  - scipy
  - matplotlib-base
  - jupyterlab
  - nbconvert
  - ipykernel
  - ruff
  - mypy
  - shellcheck
