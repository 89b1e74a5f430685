- id: protobuilders-check
  name: generated protobuf package is up to date
  description: Runs `protobuilders --check` with the settings in pyproject.toml.
  language: python
  entry: protobuilders --check
  # A deleted schema is not among a commit's files, but it changes the output.
  always_run: true
  pass_filenames: false

- id: protobuilders-config-check
  name: protobuf configs are valid
  description: Type-checks and evaluates Python configs, and loads text-format ones.
  language: python
  entry: protobuilders-config check
  files: (^|/)configs/.*\.(py|txtpb|pbtxt|textproto)$
  exclude: (^|/)_[^/]*\.py$
  require_serial: true
