# For promtool test rules: each alert is silent while all is well, and fires when it is not.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="citygen"}', values: 1x30 0x30}
      - {series: 'citygen_tick_seconds_bucket{room="town",le="0.1"}', values: 0+600x30 18000x30}
      - {series: 'citygen_tick_seconds_bucket{room="town",le="0.2"}', values: 0+600x61}
      - {series: 'citygen_tick_seconds_bucket{room="town",le="+Inf"}', values: 0+600x61}
      - {series: 'citygen_saves_total{outcome="failed"}', values: 0x30 1+1x30}
      - {series: 'citygen_rooms{state="unavailable"}', values: 0x30 1x30}
      - {series: citygen_rooms_held, values: 0x30 1x30}
      - {series: 'citygen_storage_bytes{kind="saves"}', values: 50x30 95x30}
      - {series: 'citygen_storage_limit_bytes{kind="saves"}', values: 100x61}
      - {series: 'citygen_builds_total{outcome="no_buildings"}', values: 0+1x61}
      - {series: 'citygen_builds_total{outcome="timed_out"}', values: 0x30 1+1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="CitygenDown"}', value: 1}
          - {labels: '{alertname="CitygenTicksSlow"}', value: 1}
          - {labels: '{alertname="CitygenSavesFailing"}', value: 1}
          - {labels: '{alertname="CitygenRoomUnavailable"}', value: 1}
          - {labels: '{alertname="CitygenRoomHeld"}', value: 1}
          - {labels: '{alertname="CitygenQuotaNearlyUsed"}', value: 1}
          - {labels: '{alertname="CitygenBuildsFailing"}', value: 1}
