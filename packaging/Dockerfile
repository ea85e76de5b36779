# `make dist` copies this file into dist/image, beside what it needs: docker build -t aurum dist/image
FROM scratch
ARG TARGETARCH
COPY ${TARGETARCH:-amd64}/ /
COPY --chown=65532:65532 empty/ /var/lib/aurum/
USER 65532:65532
ENV PATH=/usr/bin HOME=/tmp
VOLUME /var/lib/aurum
EXPOSE 7420
ENTRYPOINT ["/usr/bin/aurumd", "--data-dir", "/var/lib/aurum"]
CMD ["--config", "/etc/aurum/aurum.yaml"]
