# Every metric, less the prefix `mnemoray_`. Each series in `zeros` is shown before it is first counted, since
# Prometheus cannot see the step by which a counter appears.
requests:
  type: counter
  labels: [route, status]
  help: Requests answered. A refusal before routing has the route `none`.
  zeros: [["POST:/v1/remember", "500"], ["POST:/v1/remember", "503"]]
request_seconds: {type: histogram, labels: [route], help: From a request's arrival at the Gateway to the end of its answer.}
refusals: {type: counter, labels: [reason], help: Requests refused by a limit., zeros: [[overloaded], [rate_limited]]}
loads: {type: counter, help: Calls of /v1/context that were not refused as the caller's own fault., zeros: [[]]}
failed_loads:
  type: counter
  help: Those that were refused for overload, failed, or came back empty because memory could not be loaded.
  zeros: [[]]
write_seconds: {type: histogram, help: "Ordinary small writes, from masking to commit."}
deferred_writes: {type: counter, help: Writes whose model work was left to the queue., zeros: [[]]}
sql_statements: {type: counter, labels: [speed], help: Statements on the data store; a slow one took over 100 ms., zeros: [[quick], [slow]]}
milvus_searches: {type: counter, help: Searches sent to Milvus., zeros: [[]]}
shed_contexts: {type: counter, help: Cached answers deleted because Redis was nearly full., zeros: [[]]}
job_failures: {type: counter, labels: [task], help: Runs of a Keeper's job that raised an error.}

keeper_seen_timestamp_seconds: {type: gauge, help: When the Keeper last reported; it does so each minute.}
queue_lag_seconds: {type: gauge, labels: [queue], help: How long the oldest item that is due has waited.}
redis_up: {type: gauge, help: Whether Redis answered this scrape.}
redis_memory_ratio: {type: gauge, help: "Redis's used memory over its maxmemory, or else over its machine's memory."}
disk_free_ratio: {type: gauge, help: The free share of the disk that holds the SQLite files.}
entity_mismatch_ratio: {type: gauge, labels: [tenant], help: Entities that differed from the business system's at the last reconciliation.}
audit_faults: {type: gauge, labels: [tenant], help: "Missing, removed, altered or inserted audit entries at the last verification."}
sampled_preferences: {type: gauge, help: Preferences in the last hourly sample.}
preference_recall: {type: gauge, help: The share of them that a plain question found.}
sampled_facts: {type: gauge, help: Facts learned from conversation within a day in the last hourly sample.}
mean_confidence: {type: gauge, help: Their mean confidence.}
return_cohort_users: {type: gauge, help: Sampled users who wrote on the day before yesterday.}
next_day_return_ratio: {type: gauge, help: The share of them who wrote again yesterday.}
first_reply_ratings: {type: gauge, labels: [tenant], help: Ratings in the last 24 hours.}
first_reply_relevance: {type: gauge, labels: [tenant], help: "Their mean, from 1 to 5."}
