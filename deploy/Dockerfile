# From the repository's root: docker build -f deploy/Dockerfile -t meno .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/meno \
    && /opt/meno/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.11-slim-bookworm
# libgomp1 is for the embedded model. Debian keeps no old versions, so there is none to pin.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home meno \
    && install -d -o meno -g meno /data /cache
COPY --from=build /opt/meno /opt/meno
ENV PATH=/opt/meno/bin:$PATH \
    MENO_HOME=/data \
    MENO_HOST=0.0.0.0 \
    XDG_CACHE_HOME=/cache
USER 10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8080
# The first start downloads the encoders.
HEALTHCHECK --start-period=10m \
    CMD ["python", "-P", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["meno", "serve"]
