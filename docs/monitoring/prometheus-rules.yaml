groups:
  - name: scs-outbox
    rules:
      - alert: OutboxIsBehind
        expr: max by (job) (outbox_messages_oldest_age_seconds) > 300
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A message of {{ $labels.job }} has waited for over five minutes"}
      - alert: OutboxHoldsAGroup
        expr: max by (job) (outbox_groups_held) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A message of {{ $labels.job }} keeps failing"}
      - alert: OutboxHasDeadLetters
        expr: max by (job) (outbox_messages_dead) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.job }} has parked messages that were never published"}
      - alert: OutboxIsPaused
        # Paused messages don't count as behind, so nothing else tells of a pause that was forgotten.
        expr: max by (job) (outbox_destinations_paused) > 0
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.job }} has had a destination paused for an hour"}
      - alert: OutboxCannotBeRead
        # The gauge is NaN then, which alone differs from itself.
        expr: outbox_messages_pending != outbox_messages_pending
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} can't read its outbox"}
