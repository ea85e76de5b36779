# The first of three sites on one machine: aurumd --config examples/federation/finance.yaml
site: finance
data_dir: ./state/finance
api:
  listen: 127.0.0.1:7420
federation:
  listen: 127.0.0.1:7421
  secret: ${AURUM_SECRET} # from `aurumctl keygen`, the same on every site
  bootstrap: true
sources:
  - name: exports
    path: ../data/finance
    contact: finance@wholesale.example
