# The names have their registry, since Podman assumes none.
ARG GO_IMAGE=docker.io/library/golang:1.26-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
ENV CGO_ENABLED=0 GOFLAGS=-trimpath
COPY go.mod go.sum ./
# The largest dependencies get a layer of their own, so that a changed algorithm rebuilds quickly.
RUN go mod download && go build github.com/nats-io/nats-server/v2/server gonum.org/v1/plot/plotter gonum.org/v1/gonum/stat/distuv
COPY . .
RUN go build -o /electsim ./cmd/electsim

FROM ${BASE_IMAGE}
# The compiler stays in the image for --ns3-program.
ARG PACKAGES="ca-certificates g++ libgsl-dev libns3-dev mosquitto"
RUN apt-get update \
    && apt-get install -y --no-install-recommends ${PACKAGES} \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /electsim /usr/local/bin/electsim
ENV XDG_CACHE_HOME=/var/cache/electsim
# doctor compiles the radio, with and without routing, so that no container has to.
RUN electsim doctor --routing && chmod -R a+rwX "$XDG_CACHE_HOME" && mkdir -m 777 /state
COPY docker/ /opt/electsim/
WORKDIR /work
ENTRYPOINT ["bash", "/opt/electsim/entrypoint.sh"]
