# Example Prometheus alert rules. Scrape /metrics of the server and of every worker, under the job "pagetrail".
groups:
  - name: pagetrail
    rules:
      - alert: PagetrailProcessDown
        expr: up{job="pagetrail"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: PagetrailStageStalled
        expr: max by (stage) (pagetrail_stage_stalled) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} has work and finishes none of it."

      - alert: PagetrailStageHasNoWorker
        expr: max by (stage) (pagetrail_stage_workers) == 0 and max by (stage) (pagetrail_stage_backlog) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Messages wait for {{ $labels.stage }}, and no worker runs it."

      - alert: PagetrailDependencyUnreachable
        expr: max by (dependency) (pagetrail_dependency_unreachable) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.dependency }} cannot be reached. Work waits for it."

      - alert: PagetrailFallingBehind
        expr: >-
          sum by (stage) (max by (stage, partition) (pagetrail_stage_backlog))
          / max by (stage) (avg_over_time(pagetrail_stage_rate[10m])) > 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} needs {{ $value | humanizeDuration }} to clear its backlog. Add workers."

      - alert: PagetrailDeadLetters
        expr: sum by (stage) (increase(pagetrail_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Messages failed for good in {{ $labels.stage }}. See `pagetrail dead-letters`."

      - alert: PagetrailServerErrors
        expr: sum(increase(pagetrail_http_requests_total{status="500"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The API met an error. The server's log has the details.

      - alert: PagetrailUnhealthy
        expr: pagetrail_healthy == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A stage is paused or waits, or a store has lost data. See `/healthz` and `pagetrail doctor`.
