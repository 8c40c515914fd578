name: citygen

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

services:
  citygen:
    <<: *service
    build: {context: ../.., dockerfile: serve/deploy/Dockerfile}
    image: citygen
    command: [serve, /usr/share/citygen/andorra-la-vella.osm.pbf] # Or your own, under /maps.
    environment:
      CITYGEN_CONFIG: /etc/citygen.jsonc
      CITYGEN_ADMIN_TOKEN: ${CITYGEN_ADMIN_TOKEN:-}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - data:/data
      - ./maps:/maps:ro
      - ./citygen.jsonc:/etc/citygen.jsonc:ro
    tmpfs: [/tmp]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/readyz"]
      interval: 15s
      timeout: 5s
      start_period: 10m
      retries: 4
    stop_grace_period: 45s
    cpus: 2
    mem_limit: 4g
    pids_limit: 512
    ulimits:
      nofile: 16384

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.size=1GB
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - metrics:/prometheus
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
    cpus: 0.5
    mem_limit: 512m

volumes:
  data:
  metrics:
