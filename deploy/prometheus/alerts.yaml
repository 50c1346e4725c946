# Every replica reports the whole installation, so the rules take the maximum over instances, never the sum.
groups:
  - name: mnemoray-figures
    rules:
      - record: mnemoray:load_success:ratio5m
        expr: 1 - sum(max without (instance) (rate(mnemoray_failed_loads_total[5m]))) / sum(max without (instance) (rate(mnemoray_loads_total[5m])))
      - record: mnemoray:write_seconds:p99_5m
        expr: histogram_quantile(0.99, max by (le) (rate(mnemoray_write_seconds_bucket[5m])))
      - record: mnemoray:slow_sql:ratio15m
        expr: |
          sum(max without (instance) (rate(mnemoray_sql_statements_total{speed="slow"}[15m])))
          / sum(max without (instance) (rate(mnemoray_sql_statements_total[15m])))
      - record: mnemoray:milvus_searches:rate5m
        expr: sum(max without (instance) (rate(mnemoray_milvus_searches_total[5m])))
      - record: mnemoray:write_failures:ratio5m
        expr: |
          sum(max without (instance) (rate(mnemoray_requests_total{route="POST:/v1/remember",status=~"5.."}[5m])))
          / sum(max without (instance) (rate(mnemoray_requests_total{route="POST:/v1/remember"}[5m])))

  - name: mnemoray-availability
    rules:
      - alert: MnemorayDown
        expr: absent(up{job="mnemoray"} == 1)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "No replica answers the scrape: the service or its database is down."
          runbook: docs/operations.md#failing-writes
      - alert: MnemorayLoadsFailing
        expr: mnemoray:load_success:ratio5m < 0.9995
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Fewer than 99.95% of context loads succeed.
          runbook: docs/operations.md#the-agent-forgot-me
      - alert: MnemorayWritesSlow
        expr: mnemoray:write_seconds:p99_5m > 1.5
        for: 5m
        labels: { severity: page }
        annotations:
          summary: The p99 of small writes is over 1,500 ms.
          runbook: docs/operations.md#failing-writes
      - alert: MnemorayWritesFailing
        expr: mnemoray:write_failures:ratio5m > 0.001
        for: 5m
        labels: { severity: page }
        annotations:
          summary: More than 0.1% of writes fail.
          runbook: docs/operations.md#failing-writes
      - alert: MnemorayOverloaded
        expr: sum(max without (instance) (rate(mnemoray_refusals_total{reason="overloaded"}[5m]))) > 0
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Replicas are refusing requests for overload.
          runbook: docs/operations.md#failing-writes
      - alert: MnemorayWritesDeferred
        expr: sum(max without (instance) (rate(mnemoray_deferred_writes_total[5m]))) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Model work is being left to the queue.
          runbook: docs/operations.md#failing-writes
      - alert: MnemorayKeeperSilent
        expr: time() - max(mnemoray_keeper_seen_timestamp_seconds) > 300
        for: 5m
        labels: { severity: page }
        annotations:
          summary: The Keeper has not reported for five minutes.
          runbook: docs/operations.md#a-stale-profile
      - alert: MnemorayQueueBehind
        expr: max by (queue) (mnemoray_queue_lag_seconds) > 300
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "The queue {{ $labels.queue }} is over five minutes behind."
          runbook: docs/operations.md#a-stale-profile

  - name: mnemoray-consistency
    rules:
      - alert: MnemorayEntityMismatch
        expr: max by (tenant) (mnemoray_entity_mismatch_ratio) > 0.0001
        labels: { severity: ticket }
        annotations:
          summary: "Over 0.01% of the entities of {{ $labels.tenant }} differed from the business system's."
          runbook: docs/operations.md#a-stale-profile
      - alert: MnemorayAuditBroken
        expr: max by (tenant) (mnemoray_audit_faults) > 0
        labels: { severity: page }
        annotations:
          summary: "The audit log of {{ $labels.tenant }} has a missing or altered entry."
          runbook: docs/operations.md#missing-audit-entries

  - name: mnemoray-quality
    rules:
      - alert: MnemorayPreferenceRecallLow
        expr: max(mnemoray_preference_recall) < 0.95 and max(mnemoray_sampled_preferences) >= 20
        for: 2h
        labels: { severity: ticket }
        annotations:
          summary: Under 95% of sampled preferences are recalled.
          runbook: docs/operations.md#the-agent-forgot-me
      - alert: MnemorayConfidenceLow
        expr: max(mnemoray_mean_confidence) < 0.75 and max(mnemoray_sampled_facts) >= 20
        for: 2h
        labels: { severity: ticket }
        annotations:
          summary: The mean confidence of new facts is under 0.75.
          runbook: docs/operations.md#the-agent-forgot-me

  - name: mnemoray-resources
    rules:
      - alert: MnemorayRedisFull
        expr: max(mnemoray_redis_memory_ratio) > 0.85
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Redis is over 85% full, though cached context is being shed.
          runbook: docs/operations.md#slow-search
      - alert: MnemorayRedisDown
        expr: max(mnemoray_redis_up) == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Redis does not answer, so there are no sessions.
          runbook: docs/operations.md#the-agent-forgot-me
      - alert: MnemorayMilvusBusy
        expr: mnemoray:milvus_searches:rate5m > 6000
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Milvus gets over 6,000 searches a second.
          runbook: docs/operations.md#slow-search
      - alert: MnemoraySqlSlow
        expr: mnemoray:slow_sql:ratio15m > 0.001
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Over 0.1% of SQL statements take more than 100 ms.
          runbook: docs/operations.md#slow-search
      - alert: MnemorayDiskFull
        expr: min(mnemoray_disk_free_ratio) < 0.1
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Under 10% of the data folder's disk is free.
          runbook: docs/operations.md#failing-writes

  - name: mnemoray-outcome
    rules:
      - alert: MnemorayReturnRateFell
        expr: |
          max(mnemoray_next_day_return_ratio) < 0.8 * max(avg_over_time(mnemoray_next_day_return_ratio[14d]))
          and max(mnemoray_return_cohort_users) >= 100
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: The next-day return rate is a fifth under its two-week mean.
          runbook: docs/operations.md#the-agent-forgot-me
      - alert: MnemorayFirstRepliesPoor
        expr: max by (tenant) (mnemoray_first_reply_relevance) < 4.2 and max by (tenant) (mnemoray_first_reply_ratings) >= 20
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: "Users of {{ $labels.tenant }} rate first replies under 4.2 of 5."
          runbook: docs/operations.md#the-agent-forgot-me
