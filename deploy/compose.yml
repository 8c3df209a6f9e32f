# The settings come from .env in the repository's root.
#   docker compose --env-file .env -f deploy/compose.yml up --detach --scale worker=2
name: titlesmith

x-titlesmith: &titlesmith
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  depends_on: [redis]
  stop_grace_period: 40s

services:
  serve:
    <<: *titlesmith
    env_file: [{ path: ../.env, required: false }]
    environment: { REDIS_URL: "redis://redis" }
    # The webhook port, for a reverse proxy. The API stays inside the container.
    ports: ["127.0.0.1:3001:3001"]
    volumes: ["data:/data", "key:/key"]

  # It gets only these settings, and none of the secrets.
  worker:
    <<: *titlesmith
    command: [worker]
    environment:
      REDIS_URL: redis://redis
      TITLESMITH_MODEL: ${TITLESMITH_MODEL:-}
      TITLESMITH_SUMMARY_MODEL: ${TITLESMITH_SUMMARY_MODEL:-}
      TITLESMITH_SAMPLES: ${TITLESMITH_SAMPLES:-}
      TITLESMITH_THREADS: ${TITLESMITH_THREADS:-2}
      HF_ENDPOINT: ${HF_ENDPOINT:-}
    volumes: ["cache:/cache"]
    healthcheck:
      test: [CMD-SHELL, "grep -qs '[i]nference/worker' /proc/[0-9]*/cmdline"]

  redis:
    image: redis:8-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes: { data: {}, key: {}, cache: {} }
