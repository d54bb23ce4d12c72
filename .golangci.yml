version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    # Imports point one way: face, flow, record, base.
    depguard:
      rules:
        base:
          files: ["**/portal/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/record
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/flow
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/face
        record:
          files: ["**/portal/internal/record/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/flow
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/face
        flow:
          files: ["**/portal/internal/flow/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/face
        libraries:
          files: ["**/{gdiclient,store,migrations}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal
        webhook:
          files: ["**/webhook/**", "!$test"]
          allow: [$gostd]
        gdiclient:
          files: ["**/gdiclient/*.go", "!$test"]
          allow: [$gostd, github.com/hashicorp/go-retryablehttp, github.com/google/uuid, github.com/gdi-portal/gdi-portal/internal/gditext]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
