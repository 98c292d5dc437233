FROM python:3.15-slim-trixie

# cpu, or cuda for an NVIDIA GPU
ARG TORCH=cpu

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1
WORKDIR /src

# torch is most of the image, so it has a layer that changes only with the pins.
COPY constraints.txt ./
RUN if [ "$TORCH" = cpu ]; then \
        pip install --no-deps --index-url https://download.pytorch.org/whl/cpu -c constraints.txt torch; \
    fi \
    && pip install -c constraints.txt torch

COPY . ./
RUN pip install -c constraints.txt . && useradd --create-home --uid 1000 bray

USER 1000
WORKDIR /home/bray
# Compose mounts a volume here, which takes this folder's owner.
RUN mkdir -p .cache/bray/models
# Compile the Markov engine and list the fonts now, so that no container does while somebody waits.
RUN python -c "from worker.registry import warm_up; warm_up('speak'); warm_up('build'); import matplotlib.font_manager"

ENTRYPOINT ["bray"]
CMD ["bot"]
