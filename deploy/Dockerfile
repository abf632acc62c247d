# From the root of the checkout: docker build -f deploy/Dockerfile -t driftline:0.1.0 .

FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build -- --clean

FROM mambaorg/micromamba:2 AS renderers
RUN micromamba create --yes --prefix /tmp/renderers --override-channels -c conda-forge kubernetes-helm=4 kustomize=5

FROM node:22-bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=renderers /tmp/renderers/bin/helm /tmp/renderers/bin/kustomize /usr/local/bin/
COPY --from=build /source/package.json /opt/driftline/package.json
COPY --from=build /source/bin /opt/driftline/bin
COPY --from=build /source/dist /opt/driftline/dist
RUN ln -s /opt/driftline/bin/driftline.js /usr/local/bin/driftline

# The base image's `node`. Kubernetes can check only a numeric user against runAsNonRoot.
USER 1000:1000
WORKDIR /home/node
ENV DRIFTLINE_LISTEN_HOST=0.0.0.0
EXPOSE 8080 8081 8082
# tini reaps the helpers that git leaves behind.
ENTRYPOINT ["tini", "--", "driftline"]
CMD ["--help"]
