# For KubeRay 1.6 or later. docs/operations.md lists the image, the Secrets and the volume that it needs.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: mnemoray
spec:
  # ray_config.yaml, on every interface and on the port that KubeRay probes.
  serveConfigV2: |
    proxy_location: EveryNode

    http_options:
      host: 0.0.0.0
      port: 8000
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

  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions: { mode: token }
    enableInTreeAutoscaling: true
    autoscalerOptions:
      env: &environment
        - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
        - { name: RAY_USAGE_STATS_ENABLED, value: "0" }
        - { name: RAY_USAGE_STATS_REPORT_URL, value: "" }
        - { name: HF_HUB_DISABLE_TELEMETRY, value: "1" }
        - { name: RAY_SERVE_PROXY_HEALTH_CHECK_PERIOD_S, value: "2" }
        # Serve's HAProxy mode stays off: it would send requests between nodes in the clear.
        - { name: RAY_USE_TLS, value: "1" }
        - { name: RAY_TLS_CA_CERT, value: /tls/ca.pem }
        - { name: RAY_TLS_SERVER_CERT, value: /tls/node.pem }
        - { name: RAY_TLS_SERVER_KEY, value: /tls/node.key }
        - { name: MNEMORAY_ARTIFACTS_URI, value: /artifacts }
      volumeMounts: [{ name: tls, mountPath: /tls }]

    headGroupSpec:
      rayStartParams:
        num-cpus: "0" # Replicas run on the workers.
        node-ip-address: $POD_IP # Else Ray finds it by a route to a public address.
        system-config: '''{"automatic_object_spilling_enabled":false}''' # A spilt request would be plain text on disk.
      template:
        spec: &pod
          securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000 }
          initContainers:
            - name: certificate
              image: &image mnemoray:0.1.0
              # KubeRay sets FQ_RAY_IP to the name of the head's Service.
              command: [sh, -c, 'node-certificate /ca /tls "IP:$POD_IP,DNS:${FQ_RAY_IP:-localhost}"']
              env: *environment
              volumeMounts: [{ name: ca, mountPath: /ca, readOnly: true }, { name: tls, mountPath: /tls }]
          containers:
            - &node
              name: ray
              image: *image
              env: *environment
              envFrom: [{ secretRef: { name: mnemoray } }]
              securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
              ports:
                - { name: gcs-server, containerPort: 6379 }
                - { name: dashboard, containerPort: 8265 }
                - { name: serve, containerPort: 8000 }
              resources: { requests: { cpu: "2", memory: 4Gi }, limits: { cpu: "2", memory: 4Gi } }
              volumeMounts: [{ name: tls, mountPath: /tls }, { name: artifacts, mountPath: /artifacts }]
          volumes:
            - { name: ca, secret: { secretName: mnemoray-ray-ca } }
            - { name: tls, emptyDir: { medium: Memory } }
            - { name: artifacts, persistentVolumeClaim: { claimName: mnemoray-artifacts } }

    workerGroupSpecs:
      # For GPUs, add a group like this one with `nvidia.com/gpu` in its limits, at least one replica,
      # and `labels: mnemoray/gpu=true` in its rayStartParams.
      - groupName: cpu
        replicas: 2
        minReplicas: 2
        maxReplicas: 8
        rayStartParams:
          node-ip-address: $POD_IP
        template:
          spec:
            <<: *pod
            containers:
              - <<: *node
                ports: [{ name: serve, containerPort: 8000 }]
                resources: { requests: { cpu: "4", memory: 12Gi }, limits: { cpu: "4", memory: 12Gi } }
