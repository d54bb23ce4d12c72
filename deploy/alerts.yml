# Prometheus rules, one for each concern that the console and /admin/status can show.
# docs/concerns.md describes them. "for" spares you what passes by itself.
# Each town is judged apart, by the label that prometheus.yml gives it. One town alone needs no label.
groups:
  - name: gdi-portal
    rules:
      - alert: GDIPortalCannotReceive
        # Also when none of a town's replicas answers or can read the database, and when nothing is scraped at all.
        expr: |
          (
            min by (town) (gdi_portal_concern{code="cannot_receive"})
            or group by (town) (up{town!=""} or up{job="gdi-portal"})
            or on () vector(1)
          ) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica can store a callback. GDI gives up after about two hours.
      - alert: GDIPortalRefusesSignatures
        expr: max by (town) (gdi_portal_concern{code="signatures_refused"}) > 0
        labels: {severity: critical}
        annotations:
          summary: Callbacks were refused. Run gdi-portal check, then dismiss the warning in the console.
      - alert: GDIPortalSandboxFailed
        expr: max by (town) (gdi_portal_concern{code="sandbox_failed"}) > 0
        labels: {severity: critical}
        annotations:
          summary: The last sandbox test failed, so notices may not arrive. Mend the cause and run it again.
      - alert: GDIPortalInvalidCallbacks
        expr: max by (town) (gdi_portal_concern{code="callbacks_invalid"}) > 0
        labels: {severity: critical}
        annotations:
          summary: A signed callback was not understood, and may be a notice that nobody has seen. Read it in the console.
      - alert: GDIPortalLongGap
        expr: max by (town) (gdi_portal_concern{code="long_gap"}) > 0
        labels: {severity: critical}
        annotations:
          summary: Callbacks could not be received for an hour or more, so some may be lost. Have them notified again, then dismiss the gap.
      - alert: GDIPortalFilingSignedTwice
        expr: max by (town) (gdi_portal_concern{code="filings_signed_twice"}) > 0
        labels: {severity: critical}
        annotations:
          summary: A filing has two official numbers. The console says which.
      - alert: GDIPortalAPIKeyRefused
        expr: max by (town) (gdi_portal_concern{code="api_key_refused"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: GDI refuses GDI_API_KEY.
      - alert: GDIPortalBacklog
        expr: max by (town) (gdi_portal_concern{code="callbacks_stuck"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Callbacks are stored but not being applied. Read the log.
      - alert: GDIPortalGDIFailing
        expr: max by (town) (gdi_portal_concern{code="gdi_failing"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests to GDI fail. The console has GDI's last error.
      - alert: GDIPortalPDFHostFailing
        expr: max by (town) (gdi_portal_concern{code="pdf_host_failing"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: GDI's PDF host fails, so only archived PDFs open.
      - alert: GDIPortalArchiveFailing
        expr: max by (town) (gdi_portal_concern{code="archive_failing"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: PDFs cannot be archived. If GDI and its PDF host work, check the disk or the bucket.
      - alert: GDIPortalSealingStopped
        expr: max by (town) (gdi_portal_concern{code="sealing_stopped"}) > 0
        labels: {severity: critical}
        annotations:
          summary: The ledger is not being sealed, so new evidence packages fail. Run gdi-portal ledger verify.
      - alert: GDIPortalStampsFailing
        expr: max by (town) (gdi_portal_concern{code="stamps_failing"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The timestamping authority gives no stamps. Run gdi-portal check.
      - alert: GDIPortalCertificateExpiring
        expr: max by (town) (gdi_portal_concern{code="certificate_expiring"}) > 0
        labels: {severity: warning}
        annotations:
          summary: The certificate that signs seals and receipts ends within 30 days, or has ended.
      - alert: GDIPortalCalendarUnconfirmed
        expr: max by (town) (gdi_portal_concern{code="calendar_unconfirmed"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A year's calendar is not confirmed, so legal dates are provisional. Ask the legal office.
      - alert: GDIPortalFilingsNeedAttention
        expr: max by (town) (gdi_portal_concern{code="filings_need_attention"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A filing is waiting for a person, in the console.
      - alert: GDIPortalFilingsHeld
        expr: max by (town) (gdi_portal_concern{code="filings_held"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A filing has been held for over half an hour. The console says why.
      - alert: GDIPortalRegistrationsHeld
        expr: max by (town) (gdi_portal_concern{code="registrations_held"}) > 0
        labels: {severity: warning}
        annotations:
          summary: GDI has failed to take a citizen's update for over half an hour.
      - alert: GDIPortalRegistrationsRefused
        expr: max by (town) (gdi_portal_concern{code="registrations_refused"}) > 0
        labels: {severity: warning}
        annotations:
          summary: GDI refused a citizen's update in the last day. Their sync_error says why.
      - alert: GDIPortalProcedureOutdated
        expr: max by (town) (gdi_portal_concern{code="procedures_outdated"}) > 0
        labels: {severity: warning}
        annotations:
          summary: GDI's catalogue has changed under a published procedure. Take the change in and publish it again, in the console.
      - alert: GDIPortalMailFailing
        expr: max by (town) (gdi_portal_concern{code="mail_failing"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Mail cannot be sent. Run gdi-portal check.
      - alert: GDIPortalMailUndelivered
        expr: max by (town) (gdi_portal_concern{code="mail_undelivered"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A message was given up in the last day. The log says why.
      - alert: GDIPortalEndpointFailing
        expr: max by (town) (gdi_portal_concern{code="endpoints_failing"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An endpoint does not take its outgoing webhooks.
      - alert: GDIPortalEndpointPaused
        expr: max by (town) (gdi_portal_concern{code="endpoints_paused"}) > 0
        labels: {severity: warning}
        annotations:
          summary: An endpoint gets no outgoing webhooks until it is resumed.
      - alert: GDIPortalDeliveriesFailed
        expr: max by (town) (gdi_portal_concern{code="deliveries_failed"}) > 0
        labels: {severity: warning}
        annotations:
          summary: An outgoing webhook ran out of attempts. Mend the receiver, then send it again from the console.
      - alert: GDIPortalBackupOld
        expr: max by (town) (gdi_portal_concern{code="backup_old"}) > 0
        labels: {severity: warning}
        annotations:
          summary: There is no good backup newer than PORTAL_BACKUP_MAX_AGE. Read the log of the backup's service.
      - alert: GDIPortalRestoreNotRecovered
        expr: max by (town) (gdi_portal_concern{code="restore_not_recovered"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A backup was restored, and what came after it is missing. Run gdi-portal recover.
