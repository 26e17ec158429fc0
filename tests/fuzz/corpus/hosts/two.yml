github.com:
  users:
    other:
      oauth_token: b
  oauth_token: a
  api_host: api.localhost:1
"[::1]:8443": {}
