# One agent over the sample, with a source for each department: aurumd --config examples/aurum.yaml
site: wholesale
data_dir: ./state
sources:
  - {name: finance, path: data/finance, contact: finance@wholesale.example}
  - {name: sales, path: data/sales, contact: sales-ops@wholesale.example}
  - {name: support, path: data/support, contact: helpdesk@wholesale.example}
