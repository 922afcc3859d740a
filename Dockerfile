# The images of docker-compose.yml that are built here. The last one, and so the default, is Pagetrail itself.

# The same build of MinIO that `make up` runs.
FROM mambaorg/micromamba:2.3.3 AS s3
RUN micromamba install -y -n base --override-channels -c conda-forge minio-server=2025.01.20.14.49.07 curl \
    && micromamba clean -y --all
USER root
RUN install -d -o "$MAMBA_USER" /data /data/inbox
USER $MAMBA_USER
ENV PATH=/opt/conda/bin:$PATH
CMD ["minio", "server", "--address", ":9000", "/data"]

FROM maven:3.9.9-eclipse-temurin-17 AS connector
COPY connect /connect
COPY config/connect-s3-source.json /source.json
RUN mvn -B -q -f /connect/pom.xml package && sed -i 's|http://127.0.0.1:9000|http://s3:9000|' /source.json

FROM apache/kafka:4.1.2 AS connect
COPY --from=connector /connect/target/plugins /opt/connect/plugins
COPY --from=connector /source.json /opt/connect/
COPY config/compose/connect.properties /opt/connect/
CMD ["/opt/kafka/bin/connect-standalone.sh", "/opt/connect/connect.properties", "/opt/connect/source.json"]

FROM python:3.12.12-slim-bookworm AS build
WORKDIR /source
COPY setup.cfg pyproject.toml README.md ./
COPY avro avro
COPY config/flows config/flows
COPY pagetrail pagetrail
COPY streams streams
RUN python -m venv /opt/pagetrail && /opt/pagetrail/bin/pip install --no-cache-dir '.[milvus,models,pinecone]'

FROM python:3.12.12-slim-bookworm AS pagetrail
# LibreOffice prints the pages of Word files, and needs fonts for them.
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends libreoffice-writer-nogui libseccomp2 fonts-liberation2 fonts-noto-cjk \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/pagetrail /opt/pagetrail
RUN useradd --create-home pagetrail && install -d -o pagetrail /data /models
USER pagetrail
ENV PATH=/opt/pagetrail/bin:$PATH PAGETRAIL_HOME=/data HF_HOME=/models
ENTRYPOINT ["pagetrail"]
CMD ["--help"]
