version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports point one way: cmd → agent → query → lshshard → profile, and agent → federation. Anyone may import config.
    depguard:
      rules:
        config:
          list-mode: lax
          files: ["${base-path}/config/**"]
          allow: [aurum/config]
          deny:
            - {pkg: aurum/, desc: "everyone imports config, so it imports no one"}
        profile:
          list-mode: lax
          files: ["${base-path}/profile/**"]
          allow: [aurum/config, aurum/profile]
          deny:
            - {pkg: aurum/, desc: "profile makes signatures, and knows nothing of edges, peers or SRQL"}
        lshshard:
          list-mode: lax
          files: ["${base-path}/lshshard/**"]
          allow: [aurum/config, aurum/profile, aurum/lshshard]
          deny:
            - {pkg: aurum/, desc: "lshshard turns signatures into edges, and declares what it needs from peers as interfaces"}
        query:
          list-mode: lax
          files: ["${base-path}/query/**"]
          allow: [aurum/config, aurum/profile, aurum/lshshard, aurum/query]
          deny:
            - {pkg: aurum/, desc: "query answers from a snapshot, and declares what it needs from peers as interfaces"}
        federation:
          list-mode: lax
          files: ["${base-path}/federation/**"]
          allow: [aurum/config, aurum/federation]
          deny:
            - {pkg: aurum/, desc: "federation carries opaque records, and knows nothing of signatures, edges or SRQL"}
        agent:
          list-mode: lax
          files: ["${base-path}/agent/**"]
          deny:
            - {pkg: aurum/cmd, desc: "commands use the agent, never the other way round"}
        api:
          list-mode: lax
          files: ["${base-path}/agent/api/**", "${base-path}/agent/mcp/**", "${base-path}/cmd/internal/render/**", "!$test"]
          deny:
            - {pkg: aurum/lshshard, desc: "only query reads an edge's flags and weights, so that the terminal, the page and MCP cannot disagree"}
        no-network:
          list-mode: lax
          files: ["${base-path}/lshshard/**", "${base-path}/query/**"]
          deny:
            - {pkg: net$, desc: "one engine serves a lone agent and a federation, so it opens no socket"}
            - {pkg: net/http, desc: "one engine serves a lone agent and a federation, so it opens no socket"}
        consensus:
          list-mode: lax
          files: ["$all", "!${base-path}/federation/**"]
          deny:
            - {pkg: github.com/hashicorp/raft, desc: "only federation knows how the log is kept"}
            - {pkg: github.com/hashicorp/memberlist, desc: "only federation knows how members find each other"}
    errcheck:
      # A failed write to a terminal or a client has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocritic:
      disabled-checks: [ifElseChain, appendAssign, mapKey]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
        - name: file-length-limit
          arguments: [{max: 500}]
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'
      - linters: [errcheck]
        path: _test\.go$
        text: Close

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
