# On top of values-production.yaml: callers sign in at your OIDC provider, OpenFGA
# decides what they may do, and the gateway acts as a GitHub App. It expects a
# Secret "github-app" with the key key.pem, and "openfga" with the key token.
config:
  auth:
    mode: oidc
    oidc:
      # Tokens must have the gateway's URL, https://HOST/mcp, as their audience.
      issuer: https://sso.example.com/realms/acme
  github:
    app:
      id: "123456"
      private_key: ${file:/etc/gateway/secrets/github-app/key.pem}
  policy:
    openfga:
      url: http://openfga.openfga:8080
      token: ${file:/etc/gateway/secrets/openfga/token}

secrets:
  files: [github-app, openfga]
