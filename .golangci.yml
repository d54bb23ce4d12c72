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
    # Imports point one way. Each rule names a layer, and who may not import it.
    depguard:
      rules:
        gateway:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/gateway
        citizen:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/citizen
        pdf:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway,citizen}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/pdf
        records:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway,citizen,pdf}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/filing
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/notice
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/mailing
        work:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway,citizen,pdf,filing,notice,mailing}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/intake
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/alert
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/relay
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/auth
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/download
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/receipt
        status:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway,citizen,pdf,filing,notice,mailing,intake,alert,relay,auth,download,receipt}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/status
        faces:
          files: ["**/portal/internal/{fault,page,jobs,ledger,blob,gateway,citizen,pdf,filing,notice,mailing,intake,alert,relay,auth,download,receipt,status}/**", "!$test"]
          deny:
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/api
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/web
            - pkg: github.com/gdi-portal/gdi-portal/portal/internal/metrics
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
