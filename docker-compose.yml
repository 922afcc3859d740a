# A whole cluster on one machine: docker compose up --build --wait
# The servers have no real passwords, so every port is published on localhost only. See docs/cluster.md.
name: pagetrail

x-checked: &checked
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 180s

x-pagetrail: &pagetrail
  build:
    context: .
    target: pagetrail
  restart: unless-stopped
  init: true
  environment:
    PAGETRAIL_CONFIG: /etc/pagetrail.yaml
    PAGETRAIL_LLM__BASE_URL: ${PAGETRAIL_LLM__BASE_URL:-}
    PAGETRAIL_LLM__MODEL: ${PAGETRAIL_LLM__MODEL:-}
    PAGETRAIL_LLM__API_KEY: ${PAGETRAIL_LLM__API_KEY:-}
  extra_hosts:
    - host.docker.internal:host-gateway
  depends_on:
    kafka: {condition: service_healthy}
    s3: {condition: service_healthy}
    cassandra: {condition: service_healthy}
    qdrant: {condition: service_healthy}

services:
  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # A producer that came before the first worker would get a topic of the wrong size.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_HEAP_OPTS: -Xmx768m
    healthcheck:
      <<: *checked
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]

  connect:
    build:
      context: .
      target: connect
    restart: unless-stopped
    ports: ["127.0.0.1:8083:8083"]
    volumes: ["connect:/var/lib/kafka/data"]
    environment:
      AWS_EC2_METADATA_DISABLED: "true"
      KAFKA_HEAP_OPTS: -Xmx384m
    depends_on:
      worker: {condition: service_healthy}
    healthcheck:
      <<: *checked
      # Connect answers 200 for a failed task too.
      test:
        - CMD-SHELL
        - wget -q -O - http://127.0.0.1:8083/connectors/pagetrail-inbox/tasks/0/status | grep -q '"state":"RUNNING"'

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8081"]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
      SCHEMA_REGISTRY_HEAP_OPTS: -Xmx256m
    depends_on:
      kafka: {condition: service_healthy}
    healthcheck:
      <<: *checked
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]

  s3:
    build:
      context: .
      target: s3
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["s3:/data"]
    environment:
      MINIO_ROOT_USER: pagetrail
      MINIO_ROOT_PASSWORD: pagetrail-local
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
    healthcheck:
      <<: *checked
      test: [CMD, curl, -fsS, "http://127.0.0.1:9000/minio/health/cluster"]

  cassandra:
    image: cassandra:5.0.9
    restart: unless-stopped
    # With no replica to fall back on, a write must be on disk before it is confirmed.
    command:
      - bash
      - -c
      - >-
        sed -i -e 's/^commitlog_sync:.*/commitlog_sync: batch/' -e '/^commitlog_sync_period:/d'
        /etc/cassandra/cassandra.yaml && exec docker-entrypoint.sh cassandra -f
    ports: ["127.0.0.1:9042:9042"]
    volumes: ["cassandra:/var/lib/cassandra"]
    environment:
      MAX_HEAP_SIZE: 2G
      JVM_EXTRA_OPTS: -Dchronicle.analytics.disable=true
    healthcheck:
      <<: *checked
      test: [CMD, cqlsh, -e, "SELECT release_version FROM system.local"]

  qdrant:
    image: qdrant/qdrant:v1.19.0
    restart: unless-stopped
    ports: ["127.0.0.1:6333:6333"]
    volumes: ["qdrant:/qdrant/storage"]
    # Every collection keeps files open, and a container may be allowed only 1,024.
    ulimits:
      nofile: 65535
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    healthcheck:
      <<: *checked
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/6333"]

  worker:
    <<: *pagetrail
    command: [worker]
    deploy:
      replicas: 2
    stop_grace_period: 60s
    # No volume for /data: a worker keeps only caches there, and each needs its own.
    volumes:
      - ./config/compose/pagetrail.yaml:/etc/pagetrail.yaml:ro
      - models:/models
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/healthz')"]

  web:
    <<: *pagetrail
    # Off loopback the server needs a key. Read it with: docker compose exec web cat /data/key
    entrypoint: [sh, -ec]
    command: ["test -s /data/key || pagetrail keys add default --admin > /data/key; exec pagetrail serve"]
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ./config/compose/pagetrail.yaml:/etc/pagetrail.yaml:ro
      - models:/models
      - web:/data
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz')"]

volumes:
  kafka:
  connect:
  s3:
  cassandra:
  qdrant:
  models:
  web:
