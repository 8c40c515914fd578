groups:
  - name: citygen
    rules:
      - alert: CitygenDown
        expr: up{job="citygen"} == 0
        for: 2m
        annotations: {summary: The server does not answer.}

      - alert: CitygenTicksSlow
        expr: histogram_quantile(0.9, rate(citygen_tick_seconds_bucket[5m])) > 0.1
        for: 10m
        annotations: {summary: "Room {{ $labels.room }} cannot keep its speed."}

      - alert: CitygenSavesFailing
        expr: increase(citygen_saves_total{outcome="failed"}[15m]) > 0
        annotations: {summary: A room could not be saved. Check the disk and the quota.}

      - alert: CitygenRoomUnavailable
        expr: citygen_rooms{state="unavailable"} > 0
        for: 5m
        annotations: {summary: A room has failed or cannot be opened. /api/rooms says why.}

      - alert: CitygenRoomHeld
        expr: citygen_rooms_held > 0
        for: 1m
        annotations: {summary: A room stands still because its journal cannot be written. Check the disk.}

      - alert: CitygenQuotaNearlyUsed
        expr: citygen_storage_bytes / citygen_storage_limit_bytes > 0.9
        for: 15m
        annotations: {summary: "The quota for {{ $labels.kind }} is over 90% used."}

      - alert: CitygenBuildsFailing
        expr: sum(increase(citygen_builds_total{outcome=~"build_failed|download_failed|timed_out|internal"}[1h])) > 2
        annotations: {summary: Requested cities keep failing. The log says why.}
