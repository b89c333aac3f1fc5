# Spark's image with gpusweep. This project has not built or run it.
# Put gpusweep.jar in a folder, and your store's client jars and any plugins in its subfolder jars:
#   docker build --file conf/kubernetes/Dockerfile --tag IMAGE FOLDER
# Use the Spark of your spark-submit. docs/spark.md names the jars for S3.
ARG SPARK_VERSION=4.1.2
FROM apache/spark:${SPARK_VERSION}
COPY jars/ /opt/spark/jars/
COPY gpusweep.jar /opt/gpusweep/gpusweep.jar
