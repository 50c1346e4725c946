# One machine, with PostgreSQL and Redis. docs/operations.md says how to make the secrets that it asks for.
name: mnemoray

services:
  mnemoray:
    build: { context: .., dockerfile: deploy/Dockerfile }
    init: true
    restart: unless-stopped
    shm_size: 1gb # Ray's object store
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports: ["127.0.0.1:8420:8420"] # Before opening it wider, set MNEMORAY_TLS_CERT and MNEMORAY_TLS_KEY.
    networks: [default, stores]
    volumes: ["data:/data"]
    environment:
      MNEMORAY_API_KEY: ${MNEMORAY_API_KEY:?}
      MNEMORAY_MASTER_KEY: ${MNEMORAY_MASTER_KEY:?}
      MNEMORAY_DATABASE_URL: postgresql://mnemoray:${DATABASE_PASSWORD:?}@database/mnemoray
      MNEMORAY_KEYS_URL: postgresql://mnemoray:${KEYS_PASSWORD:?}@keys/mnemoray
      MNEMORAY_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
      MNEMORAY_PLAINTEXT_HOSTS: 0.0.0.0,database,keys,redis # None of these links leaves the machine.
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8420/readyz"]
      start_period: 2m
    depends_on:
      database: { condition: service_healthy }
      keys: { condition: service_healthy }
      redis: { condition: service_started }

  database: &postgres
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    networks: [stores]
    volumes: ["database:/var/lib/postgresql/data", "./postgres-role.sql:/docker-entrypoint-initdb.d/role.sql:ro"]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      ROLE_PASSWORD: ${DATABASE_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1]
      interval: 3s
      start_period: 30s

  # A server and a volume of its own, so that no backup or log of the data holds a user's key.
  keys:
    <<: *postgres
    volumes: ["keys:/var/lib/postgresql/data", "./postgres-role.sql:/docker-entrypoint-initdb.d/role.sql:ro"]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      ROLE_PASSWORD: ${KEYS_PASSWORD:?}

  redis:
    image: redis:7
    restart: unless-stopped
    networks: [stores]
    command: [redis-server, --save, "", --appendonly, "no", --maxmemory, 1gb, --maxmemory-policy, volatile-lru,
              --requirepass, "${REDIS_PASSWORD:?}"]

networks:
  stores: { internal: true }

volumes: { data: {}, database: {}, keys: {} }
