# Unit tests of the shipped rules, for promtool. Each alert is quiet at one time, and fires at a later one.
rule_files:
  - ../../../../../../docs/monitoring/prometheus-rules.yaml
tests:
  - interval: 1m
    input_series:
      - {series: 'outbox_messages_oldest_age_seconds{job="shop", instance="a"}', values: 0+60x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: OutboxIsBehind, exp_alerts: []}
      - eval_time: 7m
        alertname: OutboxIsBehind
        exp_alerts:
          - exp_labels: {job: shop, severity: critical}
            exp_annotations: {summary: "A message of shop has waited for over five minutes"}
  - interval: 1m
    input_series:
      - {series: 'outbox_groups_held{job="shop", instance="a"}', values: 0 1+0x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: OutboxHoldsAGroup, exp_alerts: []}
      - eval_time: 6m
        alertname: OutboxHoldsAGroup
        exp_alerts:
          - exp_labels: {job: shop, severity: warning}
            exp_annotations: {summary: "A message of shop keeps failing"}
  - interval: 1m
    input_series:
      - {series: 'outbox_messages_dead{job="shop", instance="a"}', values: 0 0 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: OutboxHasDeadLetters, exp_alerts: []}
      - eval_time: 2m
        alertname: OutboxHasDeadLetters
        exp_alerts:
          - exp_labels: {job: shop, severity: warning}
            exp_annotations: {summary: "shop has parked messages that were never published"}
  - interval: 1m
    input_series:
      - {series: 'outbox_destinations_paused{job="shop", instance="a"}', values: 0 1+0x70}
    alert_rule_test:
      - {eval_time: 60m, alertname: OutboxIsPaused, exp_alerts: []}
      - eval_time: 61m
        alertname: OutboxIsPaused
        exp_alerts:
          - exp_labels: {job: shop, severity: warning}
            exp_annotations: {summary: "shop has had a destination paused for an hour"}
  - interval: 1m
    input_series:
      - {series: 'outbox_messages_pending{job="shop", instance="a"}', values: 5+0x6 NaN NaN NaN NaN NaN NaN NaN}
    alert_rule_test:
      - {eval_time: 11m, alertname: OutboxCannotBeRead, exp_alerts: []}
      - eval_time: 12m
        alertname: OutboxCannotBeRead
        exp_alerts:
          - exp_labels: {job: shop, instance: a, severity: warning}
            exp_annotations: {summary: "a can't read its outbox"}
