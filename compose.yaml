# docs/operating.md explains this. Settings go in a file named .env beside it.
x-refunddesk: &refunddesk
  build: .
  restart: unless-stopped
  stop_grace_period: 2m  # a call to a gateway is allowed to finish
  env_file:
    - {path: .env, required: false}
  environment:
    DATABASE_URL: postgresql://refunddesk:${POSTGRES_PASSWORD:?set it in .env}@postgres/refunddesk
    REDIS_URL: redis://redis:6379/0
    REFUNDDESK_URL: ${REFUNDDESK_URL:-http://127.0.0.1:8000}
    REFUNDDESK_LOG_LEVEL: ${REFUNDDESK_LOG_LEVEL:-info}
  volumes:
    - home:/data  # the two generated secrets
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *refunddesk
    command: [serve, --part, web, --host, 0.0.0.0, --workers, "2"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.urlopen("http://127.0.0.1:8000/readyz", timeout=5)
      start_period: 1m
  worker:
    <<: *refunddesk
    command: [serve, --part, worker, beat]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: refunddesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, refunddesk]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  home:
  database:
