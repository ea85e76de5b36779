# The second of three sites on one machine: aurumd --config examples/federation/sales.yaml
site: sales
data_dir: ./state/sales
api:
  listen: 127.0.0.1:7430
federation:
  listen: 127.0.0.1:7431
  secret: ${AURUM_SECRET} # from `aurumctl keygen`, the same on every site
  join: [127.0.0.1:7421]
sources:
  - name: exports
    path: ../data/sales
    contact: sales-ops@wholesale.example
