# UNTESTED: no container engine has built or run this file.
#
#   docker build -f deploy/Dockerfile -t gdi-portal .
#   docker run --env-file gdi-portal.env -v gdi-portal:/var/lib/gdi-portal -p 127.0.0.1:8080:8080 --stop-timeout 30 gdi-portal

FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /gdi-portal ./cmd/gdi-portal && mkdir /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /var/lib/gdi-portal
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /gdi-portal /gdi-portal
USER 65532:65532
ENV PORTAL_ADDR=:8080 PORTAL_DATA_DIR=/var/lib/gdi-portal
VOLUME /var/lib/gdi-portal
EXPOSE 8080
ENTRYPOINT ["/gdi-portal"]
CMD ["serve"]
