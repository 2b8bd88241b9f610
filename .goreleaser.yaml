# For make dist.
version: 2
project_name: kbtui

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ['-s -w -X github.com/kbtui/kbtui/ui/internal/cli.release={{ .Version }}']

archives:
  - files: [README.md, CONTRIBUTING.md, docs/*]
    format_overrides:
      - {goos: windows, formats: [zip]}

checksum:
  name_template: checksums.txt

# make passes the version, since GoReleaser's own reading of git fails in a clone with no remote.
snapshot:
  version_template: '{{ envOrDefault "KBTUI_VERSION" .Summary }}'

release:
  disable: true
