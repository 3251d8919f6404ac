# Alert rules for ibtop's metrics. Name this file under rule_files in prometheus.yml.
groups:
  - name: ibtop
    rules:
      # A port that never had a cable is not an incident.
      - alert: IbtopLinkDown
        expr: ibtop_link_up == 0 and max_over_time(ibtop_link_up[1d]) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.port }} is down. Check its cable, its switch port and the subnet manager."

      - alert: IbtopLinkFlapping
        expr: increase(ibtop_link_flaps_total[30m]) > 2.5 or increase(ibtop_link_downed_total[30m]) > 2.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.port }} went down three times or more in half an hour. Reseat or replace its cable."

      - alert: IbtopLinkDegraded
        expr: ibtop_link_rate_bytes_per_second < max_over_time(ibtop_link_rate_bytes_per_second[7d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.port }} is narrower or slower than it was this week. Reseat its cable."

      - alert: IbtopPhysicalErrors
        expr: >
          increase(ibtop_symbol_errors_total[10m]) > 10
          or increase(ibtop_rcv_errors_total[10m]) > 10
          or increase(ibtop_link_recoveries_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.port }} has new physical errors. Clean or replace its cable."

      - alert: IbtopDiscards
        expr: rate(ibtop_xmit_discards_total[5m]) > 0 or rate(ibtop_discards_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.port }} keeps dropping packets. Look for congestion, and on RoCE check PFC."

      - alert: IbtopLinkSaturated
        expr: avg_over_time(ibtop_ifutil_ratio[5m]) > 0.95
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.port }} has been full for half an hour. Its job waits for the network."

      - alert: IbtopCounterStuck
        expr: ibtop_counter_stuck == 1
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.counter }} of {{ $labels.port }} is at its maximum and counts no more. Clear it with perfquery -R."

      # node_exporter goes on serving a text file whose writer has died.
      - alert: IbtopStale
        expr: time() - ibtop_sample_timestamp_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: "ibtop's last sample is more than ten minutes old. See whether it still runs."
