# The settings of aurum.service. /usr/share/doc/aurum/docs/configuration.md has every key.
# Keep secrets in /etc/aurum/environment, as lines of NAME=value, and write ${NAME} here.

# This agent's name, unique in its federation.
site: local

# The only folder in which the service may write.
data_dir: /var/lib/aurum

api:
  listen: 127.0.0.1:7420
  # Without this, root and the user aurum need no token. Make the first token with:
  #   sudo -u aurum aurumd token create NAME --role admin --data-dir /var/lib/aurum
  require_tokens: true

# The user aurum must be able to read each path.
sources:
#  - name: exports
#    path: /srv/exports
#  - name: shop
#    url: ${SHOP_URL}
