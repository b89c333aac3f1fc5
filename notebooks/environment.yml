name: gpusweep-notebooks
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jupyterlab
  - matplotlib-base
  - pandas
  - pyarrow
  - pyspark=4.1.2
  - python-duckdb
