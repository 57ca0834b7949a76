# The build of `make image`, for those who have no Linux: docker build -t lingmess .
# docs/install.md says how to use the image.

FROM docker.io/library/golang:1.26-bookworm AS build
# libtorch comes through micromamba on x86-64, and through pip on arm64.
COPY --from=docker.io/mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install --yes --no-install-recommends python3-pip
ENV MAMBA_ROOT_PREFIX=/root/.cache/mamba
WORKDIR /src
COPY . .
ARG VERSION=devel
# The caches keep libtorch and the compiled gotch for the next build.
RUN --mount=type=cache,target=/root/.cache --mount=type=cache,target=/go/pkg/mod \
    make image-root DEST=/image VERSION="$VERSION"

FROM scratch
COPY --from=build /image /
ARG VERSION=devel
LABEL org.opencontainers.image.version=$VERSION
ENV PATH=/opt/lingmess/bin XDG_CACHE_HOME=/cache GODEBUG=netdns=go LINGMESS_ADDR=:8080
WORKDIR /data
USER 65532:65532
VOLUME /cache
EXPOSE 8080/tcp
ENTRYPOINT ["/opt/lingmess/bin/lingmess"]
CMD ["serve"]
