# A Ray Serve config. `mnemoray up` reads this file, and `serve deploy ray_config.yaml` takes it as it is.
# Stores, models and secrets are set in the environment: see docs/configuration.md.
proxy_location: EveryNode

http_options:
  host: 127.0.0.1
  port: 8420
  request_timeout_s: 600
  keep_alive_timeout_s: 90

logging_config:
  log_level: ERROR
  enable_access_log: false # a query string holds a user id

applications:
  - name: mnemoray
    route_prefix: /
    import_path: cluster.application:build
    logging_config: { log_level: WARNING, enable_access_log: false }
    args:
      # The share of one GPU that a replica takes, where the cluster has GPUs. Those at 0 keep off the GPU nodes.
      gpu_shares: { Encoder: 0.15, Tagger: 0.7, Predictor: 0, Gateway: 0, Keeper: 0 }
      # With Redis and a database server the Gateway autoscales so. On embedded stores it has one replica.
      gateway_autoscaling: { min_replicas: 1, max_replicas: 8, target_ongoing_requests: 16, downscale_delay_s: 300 }
    deployments:
      - name: Gateway
        max_ongoing_requests: 1200 # over MNEMORAY_MAX_IN_FLIGHT, so that the Gateway sees overload and says so
        max_queued_requests: 1024
        backpressure_config: { retry_after_s: 1 }
        <<: &timeouts # MNEMORAY_MODEL_TIMEOUT_S limits each call of a model
          health_check_period_s: 2 # a dead replica is replaced after at most this long
          health_check_timeout_s: 30
          graceful_shutdown_wait_loop_s: 0.1
          graceful_shutdown_timeout_s: 20

      - name: Encoder
        user_config: { max_batch_size: 16 } # requests that wait together are run together
        max_ongoing_requests: 64
        max_queued_requests: 512
        autoscaling_config: { min_replicas: 1, max_replicas: 4, target_ongoing_requests: 16, downscale_delay_s: 300 }
        <<: *timeouts

      - name: Tagger
        user_config: { max_batch_size: 16 }
        max_ongoing_requests: 64
        max_queued_requests: 512
        autoscaling_config: { min_replicas: 1, max_replicas: 4, target_ongoing_requests: 16, downscale_delay_s: 600 }
        <<: *timeouts

      - name: Predictor # a small model, which runs on the CPU everywhere
        user_config: { max_batch_size: 16 }
        max_ongoing_requests: 64
        max_queued_requests: 512
        autoscaling_config: { min_replicas: 1, max_replicas: 4, target_ongoing_requests: 16, downscale_delay_s: 300 }
        <<: *timeouts

      - name: Keeper # it takes no requests: its queues are in SQL
        num_replicas: 1
        max_ongoing_requests: 1
        max_queued_requests: 1
        <<: *timeouts
