# From the repository's root: docker build -f deploy/Dockerfile -t mnemoray .
FROM python:3.11-slim-bookworm

# KubeRay's probes call wget, and node-certificate calls openssl.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openssl wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 mnemoray \
    && install -d -m 700 -o mnemoray /data

COPY pyproject.toml constraints.txt README.md LICENSE ray_config.yaml /src/
COPY benchmarks /src/benchmarks
COPY client /src/client
COPY cluster /src/cluster
COPY deployments /src/deployments
COPY memory /src/memory
COPY models /src/models
COPY training /src/training
COPY --chmod=755 deploy/kuberay/node-certificate /usr/local/bin/
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src

# `mnemoray up` sets these itself. They are here for `ray start`; cluster/ray_environment.py gives the reasons.
ENV RAY_USAGE_STATS_ENABLED=0
ENV RAY_USAGE_STATS_REPORT_URL=""
ENV RAY_AUTH_MODE=token
ENV HF_HUB_DISABLE_TELEMETRY=1

USER 1000
ENV HOME=/home/mnemoray
WORKDIR /home/mnemoray
# Without this file in its home, Ray asks cloud metadata addresses where it runs.
RUN echo '{}' > /home/mnemoray/ray_bootstrap_config.yaml
RUN mnemoray models pull

ENV MNEMORAY_DATA_DIR=/data
VOLUME /data
EXPOSE 8420
# On every interface it refuses to start without a certificate, unless MNEMORAY_PLAINTEXT_HOSTS names 0.0.0.0.
CMD ["mnemoray", "up", "--host", "0.0.0.0"]
