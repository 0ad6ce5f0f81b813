global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: mcp-gateway
    static_configs:
      # The last two show as down unless Compose runs with their profiles.
      - targets: ["gateway:9464", "demo-gateway:9464", "company-gateway:9464"]
