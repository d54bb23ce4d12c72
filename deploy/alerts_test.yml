# promtool test rules deploy/alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: two healthy towns
    interval: 1m
    input_series:
      - {series: 'up{town="msol"}', values: 1x20}
      - {series: 'up{town="mlun"}', values: 1x20}
      - {series: 'gdi_portal_concern{town="msol", code="cannot_receive"}', values: 0x20}
      - {series: 'gdi_portal_concern{town="mlun", code="cannot_receive"}', values: 0x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 20m, exp_samples: []}

  - name: a town that cannot receive, and then goes down, is one alert that its neighbour does not hide
    interval: 1m
    input_series:
      - {series: 'up{town="msol"}', values: 1x20}
      - {series: 'up{town="mlun"}', values: 1 1 1 0x17}
      - {series: 'gdi_portal_concern{town="msol", code="cannot_receive"}', values: 0x20}
      - {series: 'gdi_portal_concern{town="mlun", code="cannot_receive"}', values: 1 1 1 stale}
    promql_expr_test:
      - {expr: &firing 'group by (alertname, town) (ALERTS{alertstate="firing"})', eval_time: 4m, exp_samples: []}
      - expr: *firing
        eval_time: 5m
        exp_samples: &mlun_cannot_receive [{labels: '{alertname="GDIPortalCannotReceive", town="mlun"}', value: 1}]

  - name: one replica of two is enough, and a town that answers without its database is not
    interval: 1m
    input_series:
      - {series: 'up{town="msol", instance="a"}', values: 0x20}
      - {series: 'up{town="msol", instance="b"}', values: 1x20}
      - {series: 'up{town="mlun"}', values: 1x20}
      - {series: 'gdi_portal_concern{town="msol", instance="b", code="cannot_receive"}', values: 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: *mlun_cannot_receive}

  - name: both towns down are two alerts
    interval: 1m
    input_series:
      - {series: 'up{town="msol"}', values: 0x20}
      - {series: 'up{town="mlun"}', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GDIPortalCannotReceive", town="msol"}', value: 1}
          - {labels: '{alertname="GDIPortalCannotReceive", town="mlun"}', value: 1}

  - name: each concern names its own town, once for all its replicas
    interval: 1m
    input_series:
      - {series: 'gdi_portal_concern{town="msol", code="cannot_receive"}', values: 0x20}
      - {series: 'gdi_portal_concern{town="msol", instance="a", code="long_gap"}', values: 1x20}
      - {series: 'gdi_portal_concern{town="msol", instance="b", code="long_gap"}', values: 1x20}
      - {series: 'gdi_portal_concern{town="mlun", code="long_gap"}', values: 0x20}
      - {series: 'gdi_portal_concern{town="msol", code="backup_old"}', values: 0x20}
      - {series: 'gdi_portal_concern{town="mlun", code="backup_old"}', values: 1x20}
    promql_expr_test:
      - expr: 'count by (alertname, town) (ALERTS{alertstate="firing"})'
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GDIPortalLongGap", town="msol"}', value: 1}
          - {labels: '{alertname="GDIPortalBackupOld", town="mlun"}', value: 1}

  - name: one town needs no label, whatever its job is called
    interval: 1m
    input_series:
      - {series: 'up{job="portal"}', values: 1x9 0x10}
      - {series: 'gdi_portal_concern{job="portal", code="cannot_receive"}', values: 0x9 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples: &unlabelled [{labels: '{alertname="GDIPortalCannotReceive"}', value: 1}]

  - name: a town with no label is still watched beside others
    interval: 1m
    input_series:
      - {series: 'up{job="gdi-portal"}', values: 0x20}
      - {series: 'up{town="msol"}', values: 1x20}
      - {series: 'gdi_portal_concern{town="msol", code="cannot_receive"}', values: 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: *unlabelled}
