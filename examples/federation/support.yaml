# The third of three sites on one machine: aurumd --config examples/federation/support.yaml
site: support
data_dir: ./state/support
api:
  listen: 127.0.0.1:7440
federation:
  listen: 127.0.0.1:7441
  secret: ${AURUM_SECRET} # from `aurumctl keygen`, the same on every site
  join: [127.0.0.1:7421]
sources:
  - name: exports
    path: ../data/support
    contact: helpdesk@wholesale.example
