// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/schema.h"

#include "base/text.h"
#include "record/file_kind.h"

const char *const field_kind_names[] = {"counter", "level", "rate", "driver"};

static const char tables[] =
    "CREATE TABLE run (\n"
    "  id INTEGER PRIMARY KEY, host TEXT NOT NULL, boot_id TEXT, kernel TEXT, ibtop TEXT,\n"
    "  started_ns INT NOT NULL, interval_ns INT NOT NULL, burst_ns INT NOT NULL,\n"
    "  first_ns INT NOT NULL, last_ns INT NOT NULL, samples INT NOT NULL);\n"
    "CREATE TABLE sample (\n"
    "  run INT, number INT, wall_ns INT NOT NULL, baseline INT NOT NULL, partial INT NOT NULL,\n"
    "  readings INT NOT NULL, process_list INT, notes TEXT,\n"
    "  PRIMARY KEY (run, number)) WITHOUT ROWID;\n"
    "CREATE TABLE reading (\n"
    "  run INT, sample INT, place INT, state INT NOT NULL,\n"
    "  before_ns INT NOT NULL, took_ns INT NOT NULL,\n"
    "  rx_packets INT, tx_packets INT, rx_bytes INT, tx_bytes INT, changes TEXT,\n"
    "  PRIMARY KEY (run, sample, place)) WITHOUT ROWID;\n"
    "CREATE TABLE state (\n"
    "  id INTEGER PRIMARY KEY, subject INT NOT NULL, layout INT NOT NULL, epoch INT NOT NULL,\n"
    "  link TEXT, physical TEXT, layer TEXT, speed TEXT, lanes INT, lid INT, bits_per_s INT,\n"
    "  problem TEXT);\n"
    "CREATE TABLE subject (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, named INT NOT NULL);\n"
    "CREATE TABLE fact (\n"
    "  subject INT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (subject, name)) WITHOUT ROWID;\n"
    "CREATE TABLE layout (id INTEGER PRIMARY KEY, fields INT NOT NULL);\n"
    "CREATE TABLE field (\n"
    "  layout INT, position INT, metric TEXT NOT NULL, kind TEXT NOT NULL, status TEXT NOT NULL,\n"
    "  far INT NOT NULL, bits INT NOT NULL, sticks INT NOT NULL, scale INT NOT NULL,\n"
    "  PRIMARY KEY (layout, position)) WITHOUT ROWID;\n"
    "CREATE TABLE process (\n"
    "  run INT, list INT, place INT, port TEXT NOT NULL, pid INT NOT NULL, qps INT NOT NULL,\n"
    "  user TEXT, command TEXT, job TEXT, PRIMARY KEY (run, list, place)) WITHOUT ROWID;\n";

// clang-format off
#define WHEN_AND_WHERE \
    "strftime('%Y-%m-%dT%H:%M:%fZ', m.wall_ns / 1000000 / 1e3, 'unixepoch') AS time,\n" \
    "  m.wall_ns / 1e9 AS unix_time, run.id AS run, coalesce(h.value, run.host) AS host,\n" \
    "  u.name AS port"
#define READINGS \
    "FROM reading r CROSS JOIN sample m ON m.run = r.run AND m.number = r.sample\n" \
    "  JOIN run ON run.id = r.run JOIN state s ON s.id = r.state\n" \
    "  JOIN subject u ON u.id = s.subject\n" \
    "  LEFT JOIN fact h ON h.subject = u.id AND h.name = 'host'\n"
#define EACH_COUNTER(each) each("rx_packets") each("tx_packets") each("rx_bytes") each("tx_bytes")
#define SHAPE(name) \
    ",\n  max(CASE metric WHEN '" name "' THEN scale END) AS " name "_scale," \
    "\n  max(CASE WHEN metric = '" name "' AND sticks AND bits < 64 THEN (1 << bits) - 1 END) AS " name "_top"
#define GROWTH(name) \
    ",\n  CASE WHEN r." name " NOT IN (-1, coalesce(" name "_top, -1))" \
    "\n    THEN (r." name " - lag(r." name ") OVER w) * " name "_scale END AS " name
#define NOT_BACK(name) "\n    AND coalesce(" name ", 0) >= 0"
/* As in model/rate.c. */
#define IS_TIMED \
    "shift <= max(span / 50, min(span / 8, 0.005))\n" \
    "    AND min(took, 0.05) - 0.01 * (1 - sticks) <= span / 3"
#define IF_TIMED(growth) "CASE WHEN is_timed OR " growth " = 0 THEN " growth " END"
#define RATE(name) ",\n  " IF_TIMED(name) " / seconds AS " name "_per_s"

static const char rates[] =
    "CREATE VIEW rates AS WITH shapes AS (SELECT layout" EACH_COUNTER(SHAPE) ",\n"
    "  max(sticks AND metric IN ('rx_packets', 'rx_bytes', 'tx_bytes')) AS sticks\n"
    "  FROM field WHERE kind = 'counter' AND NOT far GROUP BY layout),\n"
    "steps AS (SELECT " WHEN_AND_WHERE ", m.baseline, s.link,\n"
    "  s.epoch = lag(s.epoch) OVER w AS comparable,\n"
    "  max(s.bits_per_s, lag(s.bits_per_s) OVER w) AS bits_per_s,\n"
    "  (r.before_ns - lag(r.before_ns) OVER w + (r.took_ns - lag(r.took_ns) OVER w) / 2) / 1e9\n"
    "    AS span, abs(r.took_ns - lag(r.took_ns) OVER w) / 2e9 AS shift,\n"
    "  (r.took_ns + lag(r.took_ns) OVER w) / 2e9 AS took, sticks" EACH_COUNTER(GROWTH) "\n"
    READINGS "  LEFT JOIN shapes ON shapes.layout = s.layout\n"
    "  WHERE coalesce(r.rx_packets, r.tx_packets, r.rx_bytes, r.tx_bytes) IS NOT NULL\n"
    "  WINDOW w AS (PARTITION BY run.id, u.name ORDER BY r.sample, r.place)),\n"
    "timed AS (SELECT *, CASE WHEN comparable AND span > 0" EACH_COUNTER(NOT_BACK) "\n"
    "  THEN span END AS seconds,\n  " IS_TIMED " AS is_timed\n"
    "  FROM steps WHERE NOT baseline)\n"
    "SELECT time, unix_time, run, host, port, link AS state, seconds AS interval_s"
    EACH_COUNTER(RATE) ",\n"
    "  " IF_TIMED("max(rx_bytes, tx_bytes)") " * 800.0 / seconds / bits_per_s AS ifutil_percent\n"
    "FROM timed;\n";

static const char changes[] =
    "CREATE VIEW metric_changes AS SELECT " WHEN_AND_WHERE ", f.metric, f.kind, f.far,\n"
    "  CASE WHEN f.kind IN ('counter', 'driver') THEN f.scale * sum(c.value) OVER\n"
    "    (PARTITION BY r.state, r.sample / 64, f.position ORDER BY r.sample, r.place)\n"
    "    ELSE c.value END AS value\n"
    READINGS "  JOIN json_each(r.changes) c\n"
    "  JOIN field f ON f.layout = s.layout AND f.position = CAST(c.key AS INT);\n"
    "CREATE VIEW link_changes AS SELECT time, unix_time, run, host, port, state, bits_per_s, lid\n"
    "FROM (SELECT " WHEN_AND_WHERE ", s.link AS state, s.bits_per_s, s.lid,\n"
    "  lag(s.link || s.bits_per_s) OVER (PARTITION BY run.id, u.name ORDER BY r.sample, r.place)\n"
    "    AS earlier\n"
    READINGS "  WHERE u.kind <> 'gpu') WHERE earlier IS NOT state || bits_per_s;\n";
// clang-format on

_Static_assert(BLOCK_SAMPLES == 64, "files, and the view metric_changes, depend on it");

void schema_ensure(struct database *database)
{
    char marks[96];
    if (database_number(database, "PRAGMA application_id", NULL) == RECORDING_APPLICATION_ID)
        return;
    database_run_script(database,
                        text_format(marks, sizeof(marks),
                                    "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    RECORDING_APPLICATION_ID, RECORDING_VERSION));
    database_run_script(database, tables);
    database_run_script(database, rates);
    database_run_script(database, changes);
}

int schema_column_of(const struct datum *datum, enum field_kind kind, unsigned *taken)
{
    static const enum metric_id columns[TRAFFIC_COUNTERS] = {METRIC_RX_PACKETS, METRIC_TX_PACKETS,
                                                             METRIC_RX_BYTES, METRIC_TX_BYTES};
    if (kind != FIELD_COUNTER || datum->is_far || datum->status != VALUE_KNOWN)
        return -1;
    for (int i = 0; i < TRAFFIC_COUNTERS; i++)
        if (datum->metric == columns[i] && !(*taken & 1U << i)) {
            *taken |= 1U << i;
            return i;
        }
    return -1;
}
