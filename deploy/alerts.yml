# Prometheus rules. docs/operating.md describes the metrics.
groups:
  - name: gdi-portal
    rules:
      - alert: GDIPortalCannotReceive
        expr: (max(gdi_portal_ready) or vector(0)) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica can store a callback. GDI gives up after about two hours.
      - alert: GDIPortalRefusesSignatures
        expr: max(increase(gdi_portal_refused_signatures_total{source="gdi", cause=~"mismatch|too_old|too_new"}[30m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Callbacks are being refused. Run gdi-portal check.
      - alert: GDIPortalInvalidCallbacks
        # The count never falls for a body that no build can read, so this fires on a rise, for a day.
        expr: max(gdi_portal_invalid_callbacks) > min(min_over_time(gdi_portal_invalid_callbacks[1d]))
        labels: {severity: critical}
        annotations:
          summary: A signed callback was not understood, and may be a notice that nobody has seen.
      - alert: GDIPortalLongGap
        expr: max(gdi_portal_last_gap_duration_seconds > 3600 and time() - gdi_portal_last_gap_end_timestamp_seconds < 86400)
        labels: {severity: critical}
        annotations:
          summary: Callbacks could not be received for over an hour, so some may be lost.
      - alert: GDIPortalBacklog
        expr: max(gdi_portal_backlog{queue="callbacks"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Callbacks are stored but not being applied. Read the log.
      - alert: GDIPortalFilingsNeedAttention
        expr: max(gdi_portal_filings{state="needs_attention"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A filing is waiting for a person, in the console.
      - alert: GDIPortalGDIFailing
        expr: max(gdi_portal_gdi_failing) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests to GDI fail. The console has GDI's last error.
      - alert: GDIPortalEndpointPaused
        expr: max(gdi_portal_paused_endpoints) > 0
        labels: {severity: warning}
        annotations:
          summary: An endpoint gets no outgoing webhooks until it is resumed.
      - alert: GDIPortalDeliveriesFailed
        expr: max(gdi_portal_deliveries{status="failed"}) > 0
        labels: {severity: warning}
        annotations:
          summary: An outgoing webhook ran out of attempts. Mend the receiver, then send it again from the console.
