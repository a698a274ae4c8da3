version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [analyse]
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      # A program has nowhere to report that its terminal is gone.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      # engine.Starter fixes this signature, through a type assertion that unparam cannot see.
      - linters: [unparam]
        text: '\)\.Start - result 0 \(error\) is always nil'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
