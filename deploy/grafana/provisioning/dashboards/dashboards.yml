apiVersion: 1
providers:
  - name: mcp-gateway
    folder: MCP Gateway
    type: file
    options:
      path: /etc/grafana/dashboards
