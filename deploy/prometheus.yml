# Two towns. Each has a job, since each has its own token, and a label that names it in every alert.
global:
  scrape_interval: 1m

rule_files: [alerts.yml]

scrape_configs:
  - job_name: gdi-portal-msol
    authorization: {credentials_file: /etc/prometheus/gdi-portal-msol.token}
    static_configs:
      - targets: ["127.0.0.1:8101"]  # one for each replica
        labels: {town: msol}
  - job_name: gdi-portal-mlun
    authorization: {credentials_file: /etc/prometheus/gdi-portal-mlun.token}
    static_configs:
      - targets: ["127.0.0.1:8102"]
        labels: {town: mlun}
