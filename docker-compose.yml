# docker compose up -d           everything, with the tokens in .env
# docker compose run --rm bot    the terminal chat, while there is no token yet
name: bray

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-environment: &environment
  BRAY_REDIS_URL: ${BRAY_REDIS_URL:-redis://:${REDIS_PASSWORD:-}@redis:6379/0}
  BRAY_DATA_DIR: ""
  BRAY_MODEL_DIR: ""

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 60s

x-bray: &bray
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    <<: *environment
    # Workers read strangers' files and have no use for tokens.
    BRAY_DISCORD_TOKEN: ""
    BRAY_SLACK_BOT_TOKEN: ""
    BRAY_SLACK_APP_TOKEN: ""
  depends_on:
    redis: { condition: service_healthy }

# The RNN and the transformer, which can use a GPU.
x-neural: &neural
  <<: *bray
  command: [worker, --queues, "rnn-speak,rnn-train,transformer"]
  volumes: ["models:/home/bray/.cache/bray/models"]
  stop_grace_period: 30s  # to save a training that is under way
  healthcheck:
    <<: *health
    test: [CMD, bray, health, rnn-speak, rnn-train, transformer]

services:
  redis:
    <<: *service
    image: redis:8.10
    command:
      [redis-server, --appendonly, "yes", --save, "", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:-}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  bot:
    <<: *bray
    command: [bot]
    environment: *environment
    depends_on:
      redis: { condition: service_healthy }
      worker: { condition: service_started }
    healthcheck:
      <<: *health
      test: [CMD, bray, health, bot]

  worker:
    <<: *bray
    command: [worker, --queues, "speak,tools,build"]
    healthcheck:
      <<: *health
      test: [CMD, bray, health, speak, tools, build]

  rnn:
    <<: *neural
    deploy:
      replicas: ${RNN_CPU_WORKERS:-1}

  rnn-gpu:
    <<: *neural
    profiles: [gpu]
    build:
      context: .
      args: { TORCH: cuda }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  redis:
  models:
