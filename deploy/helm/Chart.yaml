apiVersion: v2
name: mcp-gateway
description: A remote MCP server for GitHub in which every failure is typed, counted and traced
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
