# A proxy as people wrote them some years ago. Each comment has a number of its own.
node: {id: edge, cluster: edge}
admin:
  # 1: no log
  access_log_path: "/dev/null"  # 2
  address:
    socket_address: {address: 127.0.0.1, port_value: 9901}
static_resources:
  listeners:
  - name: main
    reuse_port: true  # 3
    address:
      socket_address: {address: 0.0.0.0, port_value: 8080}
    filter_chains:
    - filters:
      - name: envoy.filters.network.http_connection_manager
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          stat_prefix: main
          access_log:
          - name: text
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
              path: /dev/null
              format: |  # 4
                %START_TIME%
                  %RESPONSE_CODE%
          - name: json
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
              path: /dev/null
              # 5
              json_format:
                time: '%START_TIME%'  # 6
                # 7
                code: '%RESPONSE_CODE%'
          - name: typed
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
              path: /dev/null
              typed_json_format: {z: "%DURATION%", a: "%PROTOCOL%"}  # 8
          - name: plain
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
              path: /dev/null
              log_format: {text_format: "%PROTOCOL%\n"}  # 9
          route_config:
            virtual_hosts:
            - name: all
              domains: ["*"]
              # 10
              cors:
                allow_origin_string_match:
                - prefix: "*"  # 11
                - safe_regex:
                    google_re2: {}  # 12
                    regex: '.*\.example'
                # 13
                allow_methods: GET, PUT
                max_age: "1728000"
              response_headers_to_add:
              - header: {key: a, value: b}
                append: false  # 14
              - append: true  # 15
                header: {key: c, value: d}
              routes:
              - match:
                  prefix: /
                  headers:
                  - name: x-a
                    exact_match: "on"  # 16
                  - {name: x-b, prefix_match: p, invert_match: true}  # 17
                  - name: x-c
                    # 18
                    safe_regex_match:
                      google_re2:
                        max_program_size: 50  # 19
                      regex: a+  # 20
                  - {name: x-d, suffix_match: s}
                  - {name: x-e, contains_match: c}
                  - {name: x-f, exact_match: ""}
                route:
                  cors: {allow_credentials: true}  # 21
                  weighted_clusters:
                    # 22
                    total_weight: 100
                    clusters:
                    - {name: grpc, weight: 90}
                    - {name: either, weight: 10}
          http_filters:
          - name: my.cors  # 23
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
          - name: envoy.filters.http.lua
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
              # 24
              inline_code: |
                function envoy_on_request(handle)  -- # not a comment
                end
          - name: envoy.filters.http.ext_authz
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
              http_service:
                server_uri: {uri: auth, cluster: plain, timeout: 1s}
                authorization_request:
                  allowed_headers:  # 25
                    patterns: [{exact: cookie}]
          # 26
          - name: envoy.filters.http.router  # 27
  clusters:
  - name: grpc
    # 28
    http2_protocol_options: {}  # 29
    max_requests_per_connection: 10  # 30
    type: LOGICAL_DNS  # 31
    dns_refresh_rate: 5s  # 32
    respect_dns_ttl: false  # 33
    dns_lookup_family: V4_ONLY
    load_assignment:
      cluster_name: grpc
      endpoints:
      - lb_endpoints:
        - endpoint: {address: {socket_address: {address: localhost, port_value: 1}}}
    transport_socket:
      name: tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        common_tls_context:
          validation_context:
            trusted_ca: {filename: /etc/ssl/certs/ca-certificates.crt}
            match_subject_alt_names:  # 34
            # 35
            - exact: a.example
            - suffix: .b.example  # 36
  - name: either
    protocol_selection: USE_DOWNSTREAM_PROTOCOL  # 37
    http_protocol_options: &http1
      enable_trailers: true  # 38
    http2_protocol_options:
      max_concurrent_streams: 100
      # 39
  - name: plain
    http_protocol_options: *http1
    common_http_protocol_options: {idle_timeout: 1.5s}
    upstream_http_protocol_options: {auto_sni: true}
  - name: dynamic
    type: EDS
    eds_cluster_config:
      eds_config:
        path: /dev/null  # 40
