# One target is enough, such as the load balancer: any replica reports the totals of all.
global: { scrape_interval: 30s, evaluation_interval: 30s }
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: mnemoray
    authorization: { credentials_file: mnemoray-key } # An admin key of the `default` tenant.
    static_configs: [{ targets: ["127.0.0.1:8420"] }]
