# Prometheus alert rules for gbakmeter's metrics. The ages suit a nightly job.
groups:
  - name: gbakmeter
    rules:
      - alert: FirebirdBackupFailed
        expr: gbakmeter_backup_success == 0
        labels: {severity: critical}
        annotations: {summary: "The latest backup of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} failed"}
      - alert: FirebirdBackupStale
        expr: time() - gbakmeter_backup_last_success_timestamp_seconds > 26 * 3600
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} has had no good backup for 26 hours"}
      - alert: FirebirdBackupsMissing
        expr: gbakmeter_backups_found == 0 or gbakmeter_unreadable_inputs > 0
        labels: {severity: critical}
        annotations: {summary: "gbakmeter found no backups, or could not read them all"}
      - alert: FirebirdBackupSlow
        expr: gbakmeter_backup_bytes_per_second{tool="gbak"} <= 20 * 1048576
        labels: {severity: warning}
        annotations: {summary: "The latest backup of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} ran at 20 MB/s or less"}
      - alert: FirebirdBackupSlowerThanUsual
        expr: gbakmeter_backup_bytes_per_second{tool="gbak"} < 0.7 * gbakmeter_backup_median_bytes_per_second
        labels: {severity: warning}
        annotations: {summary: "The latest backup of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} was 30% slower than usual"}
      - alert: FirebirdRestoreFailed
        expr: gbakmeter_restore_success == 0
        labels: {severity: critical}
        annotations: {summary: "A restore of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} failed, and none has succeeded since"}
      - alert: FirebirdBackupGotSlower
        expr: gbakmeter_attention{need="slower"} == 1
        labels: {severity: warning}
        annotations: {summary: "Backups of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} have lost a quarter of their speed in 30 days"}
      - alert: FirebirdBackupGotSmaller
        expr: gbakmeter_attention{need="smaller"} == 1
        labels: {severity: warning}
        annotations: {summary: "The latest backup of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} has under half its usual size"}
      - alert: FirebirdBackupWindow
        expr: gbakmeter_attention{need="window"} == 1
        labels: {severity: warning}
        annotations: {summary: "The backup of {{ $labels.database }}{{ with $labels.server }} on {{ . }}{{ end }} is running out of its window"}
      - alert: GbakmeterNotRunning
        expr: time() - gbakmeter_report_timestamp_seconds > 26 * 3600
        labels: {severity: warning}
        annotations: {summary: "gbakmeter has not reported for 26 hours"}
