# promtool test rules: each rule stays quiet at first, then fires for the bad ports alone.
rule_files: [../../contrib/prometheus/ibtop.rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'ibtop_link_up{port="bad"}', values: '1x4 0x10'}
      - {series: 'ibtop_link_up{port="uncabled"}', values: '0x15'}
      - {series: 'ibtop_link_up{port="blink"}', values: '1x4 0 1x10'}
    alert_rule_test:
      - {eval_time: 6m, alertname: IbtopLinkDown}
      - eval_time: 8m
        alertname: IbtopLinkDown
        exp_alerts:
          - exp_labels: {port: bad, severity: critical}
            exp_annotations: {summary: "bad is down. Check its cable, its switch port and the subnet manager."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_link_flaps_total{port="bad"}', values: '0x30 1x5 2x5 3x5'}
      - {series: 'ibtop_link_downed_total{port="bad"}', values: '0x30 1x5 2x5 3x5'}
      - {series: 'ibtop_link_downed_total{port="far"}', values: '7x30 7x5 8x5 11x5'}
      - {series: 'ibtop_link_flaps_total{port="reboot"}', values: '0x30 1x20'}
    alert_rule_test:
      - {eval_time: 40m, alertname: IbtopLinkFlapping}
      - eval_time: 45m
        alertname: IbtopLinkFlapping
        exp_alerts:
          - exp_labels: {port: bad, severity: warning}
            exp_annotations: {summary: "bad went down three times or more in half an hour. Reseat or replace its cable."}
          - exp_labels: {port: far, severity: warning}
            exp_annotations: {summary: "far went down three times or more in half an hour. Reseat or replace its cable."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_link_rate_bytes_per_second{port="bad"}', values: '50e9x4 12.5e9x10'}
      - {series: 'ibtop_link_rate_bytes_per_second{port="storage"}', values: '12.5e9x15'}
    alert_rule_test:
      - {eval_time: 9m, alertname: IbtopLinkDegraded}
      - eval_time: 11m
        alertname: IbtopLinkDegraded
        exp_alerts:
          - exp_labels: {port: bad, severity: warning}
            exp_annotations: {summary: "bad is narrower or slower than it was this week. Reseat its cable."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_symbol_errors_total{port="bad"}', values: '0x10 5+5x10'}
      - {series: 'ibtop_rcv_errors_total{port="rx"}', values: '0x10 5+5x10'}
      - {series: 'ibtop_link_recoveries_total{port="retrained"}', values: '0x10 1x10'}
      - {series: 'ibtop_symbol_errors_total{port="old"}', values: '900x21'}
      - {series: 'ibtop_symbol_errors_total{port="cleared"}', values: '900x12 0x8'}
    alert_rule_test:
      - {eval_time: 10m, alertname: IbtopPhysicalErrors}
      - eval_time: 16m
        alertname: IbtopPhysicalErrors
        exp_alerts:
          - exp_labels: {port: bad, severity: warning}
            exp_annotations: {summary: "bad has new physical errors. Clean or replace its cable."}
          - exp_labels: {port: rx, severity: warning}
            exp_annotations: {summary: "rx has new physical errors. Clean or replace its cable."}
          - exp_labels: {port: retrained, severity: warning}
            exp_annotations: {summary: "retrained has new physical errors. Clean or replace its cable."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_xmit_discards_total{port="bad"}', values: '0+9x20'}
      - {series: 'ibtop_discards_total{port="roce"}', values: '0+9x20'}
      - {series: 'ibtop_discards_total{port="once"}', values: '0x8 9x12'}
    alert_rule_test:
      - {eval_time: 9m, alertname: IbtopDiscards}
      - eval_time: 12m
        alertname: IbtopDiscards
        exp_alerts:
          - exp_labels: {port: bad, severity: warning}
            exp_annotations: {summary: "bad keeps dropping packets. Look for congestion, and on RoCE check PFC."}
          - exp_labels: {port: roce, severity: warning}
            exp_annotations: {summary: "roce keeps dropping packets. Look for congestion, and on RoCE check PFC."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_ifutil_ratio{port="bad"}', values: '0.99x40'}
      - {series: 'ibtop_ifutil_ratio{port="busy"}', values: '0.9x40'}
    alert_rule_test:
      - {eval_time: 29m, alertname: IbtopLinkSaturated}
      - eval_time: 31m
        alertname: IbtopLinkSaturated
        exp_alerts:
          - exp_labels: {port: bad, severity: info}
            exp_annotations: {summary: "bad has been full for half an hour. Its job waits for the network."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_counter_stuck{port="bad", counter="symbol_errors"}', values: '1x20'}
    alert_rule_test:
      - {eval_time: 14m, alertname: IbtopCounterStuck}
      - eval_time: 16m
        alertname: IbtopCounterStuck
        exp_alerts:
          - exp_labels: {port: bad, severity: info, counter: symbol_errors}
            exp_annotations: {summary: "symbol_errors of bad is at its maximum and counts no more. Clear it with perfquery -R."}
  - interval: 1m
    input_series:
      - {series: 'ibtop_sample_timestamp_seconds{instance="bad"}', values: '0x20'}
      - {series: 'ibtop_sample_timestamp_seconds{instance="alive"}', values: '0+60x20'}
    alert_rule_test:
      - {eval_time: 9m, alertname: IbtopStale}
      - eval_time: 11m
        alertname: IbtopStale
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: "ibtop's last sample is more than ten minutes old. See whether it still runs."}
