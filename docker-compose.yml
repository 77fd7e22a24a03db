# `docker compose up` runs an experiment. Set SCENARIO, TRACE and FLAGS in the environment or in .env.
# The other services depend on the simulator because they end when it does; see docker/entrypoint.sh.

x-service: &service
  # The simulator's service builds this image, and all of them run it.
  image: ${COMPOSE_PROJECT_NAME:-electsim}-local
  pull_policy: never
  init: true
  # Under SELinux this lets the containers use the checkout and the trace without relabelling your files.
  security_opt: ["label=disable"]

services:
  electsim:
    <<: *service
    build: &build
      context: .
      args:
        GO_IMAGE: ${GO_IMAGE:-docker.io/library/golang:1.26-bookworm}
        BASE_IMAGE: ${BASE_IMAGE:-docker.io/library/debian:bookworm-slim}
    command: [compose-simulator]
    environment:
      SCENARIO: ${SCENARIO:-thesis}
      TRACE: ${TRACE:-}
      TRACE_DIR: ${TRACE_DIR:-}
      FLAGS: ${FLAGS:-}
    volumes: [".:/work", "state:/state"]
    secrets: [trace, trace-dir]

  broker:
    <<: *service
    command: [compose-broker]
    depends_on: [electsim]
    volumes: ["state:/state"]

  agent:
    <<: *service
    command: [compose-agent]
    depends_on: [electsim]
    volumes: ["state:/state"]

  analysis:
    <<: *service
    command: [compose-analysis]
    depends_on: [electsim]
    volumes: [".:/work", "state:/state"]

  # Only `docker compose up live` starts this one.
  live:
    <<: *service
    profiles: [live]
    build: *build
    command: [compose-live]
    environment:
      SCENARIO: ${SCENARIO:-}
      TRACE: ${TRACE:-}
      TRACE_DIR: ${TRACE_DIR:-}
      LIVE_PORT: ${LIVE_PORT:-8080}
    ports: ["127.0.0.1:${LIVE_PORT:-8080}:${LIVE_PORT:-8080}"]
    # Docker publishes no port of an internal network.
    networks: [page]
    volumes: [".:/work:ro"]
    secrets: [trace, trace-dir]

# A secret is the one kind of mount that takes any relative or absolute path in every version of
# Compose, and that names a mistyped path where a volume would make an empty folder of it.
# From v2 on, Compose keeps a container when only a secret's file has changed. So each service that has
# these secrets also has TRACE and TRACE_DIR in its environment, where a change does make a new container.
secrets:
  trace:
    file: ${TRACE:-docker-compose.yml}
  trace-dir:
    file: ${TRACE_DIR:-docker-compose.yml}

volumes:
  state:

networks:
  default:
    internal: true
  page:
