# vLLM, PostgreSQL and Meno on one machine with an NVIDIA GPU. See docs/deploy.md.
name: meno

services:
  meno:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      MENO_DATABASE_URL: postgresql://meno@postgres/meno
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
      MENO_MODEL_URL: http://vllm:8000/v1
      MENO_MODEL: ${MENO_MODEL:-Qwen/Qwen3-4B-Instruct-2507}
      MENO_ADAPTER: ${ADAPTER_DIR:+tuned}
      MENO_HOME: /data
      MENO_HOST: 0.0.0.0
      MENO_PORT: 8080
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - home:/data
      - encoders:/cache
    # It does not wait for vLLM: commands and help in a crisis need no model.
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped

  vllm:
    image: vllm/vllm-openai:v0.32.0
    command: >-
      ${MENO_MODEL:-Qwen/Qwen3-4B-Instruct-2507}
      --max-model-len auto
      --enable-prefix-caching --enable-prompt-tokens-details
      --enable-auto-tool-choice --tool-call-parser ${TOOL_CALL_PARSER:-hermes}
      --enable-lora --max-lora-rank ${ADAPTER_RANK:-64}
      ${ADAPTER_DIR:+--lora-modules tuned=/adapter}
    environment:
      VLLM_API_KEY: ${MENO_MODEL_KEY:?Set MENO_MODEL_KEY in deploy/.env}
      VLLM_NO_USAGE_STATS: 1
      DO_NOT_TRACK: 1
      HF_HUB_DISABLE_TELEMETRY: 1
      HF_ENDPOINT: ${MENO_HUB_URL:-https://huggingface.co}
    volumes:
      - models:/root/.cache
      - ${ADAPTER_DIR:-no-adapter}:/adapter:ro
    shm_size: 4gb
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health')"]
      start_period: 30m
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: meno
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, meno]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

volumes:
  database:
  encoders:
  home:
  models:
  no-adapter:
