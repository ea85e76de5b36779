# The site of docs/suppliers.md: aurumd --config examples/suppliers/aurum.yaml
site: works
data_dir: ./state
api:
  listen: ${AURUM_ADDR}
sources:
  - name: purchasing
    url: mongodb://${MONGODB}/purchasing?serverSelectionTimeoutMS=2000
    sql: true
    cache: true
  - name: news
    path: events
    sql: true
