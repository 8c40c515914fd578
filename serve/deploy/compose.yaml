name: citygen

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

x-nats: &nats
  <<: *service
  profiles: [cluster]
  image: nats:2.15.3-alpine
  networks: [cluster]
  cpus: 1
  mem_limit: 1g

services:
  citygen: &citygen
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

  # The profile "cluster": docker compose --profile cluster up -d balancer
  balancer:
    <<: *service
    profiles: [cluster]
    image: haproxy:3.2-alpine
    depends_on: [node1, node2, node3]
    networks: [edge, cluster]
    ports: ["127.0.0.1:3001:3000"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    cpus: 1
    mem_limit: 256m

  node1: &node
    <<: *citygen
    profiles: [cluster]
    depends_on: [nats1, nats2, nats3]
    networks: [default, cluster]
    environment:
      CITYGEN_CONFIG: /etc/citygen.jsonc
      CITYGEN_ADMIN_TOKEN: ${CITYGEN_ADMIN_TOKEN:-}
      CITYGEN_NATS: nats://nats1:4222,nats://nats2:4222,nats://nats3:4222
      CITYGEN_TRUSTED_PROXIES: 172.30.77.0/24
    ports: []
    volumes: # A node's /data, the image's anonymous volume, holds nothing that must last.
      - ./maps:/maps:ro
      - ./citygen.jsonc:/etc/citygen.jsonc:ro
  node2: *node
  node3: *node

  nats1:
    <<: *nats
    command: [nats-server, --config, /etc/nats.conf, --name, nats1]
    volumes: ["nats1:/data", "./nats.conf:/etc/nats.conf:ro"]
  nats2:
    <<: *nats
    command: [nats-server, --config, /etc/nats.conf, --name, nats2]
    volumes: ["nats2:/data", "./nats.conf:/etc/nats.conf:ro"]
  nats3:
    <<: *nats
    command: [nats-server, --config, /etc/nats.conf, --name, nats3]
    volumes: ["nats3:/data", "./nats.conf:/etc/nats.conf:ro"]

networks:
  edge:
  cluster: # NATS has no password here, so only these containers may reach it.
    internal: true
    ipam:
      config: [{subnet: 172.30.77.0/24}]

volumes:
  data:
  metrics:
  nats1:
  nats2:
  nats3:
