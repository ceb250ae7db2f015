-- Times are milliseconds since 1970. Money is decimal text, since SQLite has no exact numbers.
-- docs/architecture.md explains the layout.

-- What every node and command shares: pauses, the sinks, the tally of all entries.
CREATE TABLE control (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
);
INSERT INTO control VALUES ('tally', '');

CREATE TABLE counter (
  name TEXT PRIMARY KEY,
  value BIGINT NOT NULL
);

-- A running service. Whatever names it as owner is leased for as long as this row lasts.
CREATE TABLE node (
  id TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL,
  backlog_until BIGINT NOT NULL
);

CREATE TABLE batch (
  id ${serial_key},
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  token TEXT NOT NULL UNIQUE,
  stage TEXT NOT NULL,
  origin_id BIGINT NOT NULL DEFAULT 0,
  rereads BIGINT NOT NULL DEFAULT 0,
  hash TEXT NOT NULL DEFAULT '',
  -- A hash of the request headers that entry.id uses. With others, the same bytes are new entries.
  headers TEXT NOT NULL DEFAULT '',
  length BIGINT NOT NULL DEFAULT 0,
  reading TEXT NOT NULL DEFAULT '{}',
  next_ordinal INTEGER NOT NULL DEFAULT 0,
  stored BIGINT NOT NULL DEFAULT 0,
  expected BIGINT NOT NULL DEFAULT 0,
  last_entry_id BIGINT NOT NULL DEFAULT 0,
  -- Every counted entry stands here as open, since sealing does not touch batches.
  tally TEXT NOT NULL DEFAULT '',
  owner TEXT,
  received_at BIGINT NOT NULL,
  advanced_at BIGINT NOT NULL DEFAULT 0,
  finished_at BIGINT NOT NULL DEFAULT 0,
  withdrawn_at BIGINT NOT NULL DEFAULT 0,
  -- Retention: when the last details went, and how many of the stored entries are forgotten.
  purged_at BIGINT NOT NULL DEFAULT 0,
  forgotten BIGINT NOT NULL DEFAULT 0,
  inbox TEXT,
  path TEXT UNIQUE,
  first_path TEXT,
  problem TEXT
);
CREATE INDEX batch_by_hash ON batch (hash, headers, id);
CREATE INDEX batch_by_origin ON batch (origin_id) WHERE origin_id <> id AND origin_id <> 0;
CREATE INDEX batch_by_name ON batch (name, id);
CREATE INDEX batch_by_stage ON batch (stage, finished_at);
CREATE INDEX batch_with_details ON batch (id) WHERE purged_at = 0;
CREATE INDEX batch_with_files_left ON batch (id) WHERE purged_at > 0 AND path IS NOT NULL;

-- A POST of entries that has an Idempotency-Key, or headers that its reading needs. It is written
-- before the batch with the same token, so that whoever reads the body finds it.
CREATE TABLE request (
  token TEXT PRIMARY KEY,
  idempotency_key TEXT UNIQUE,
  name TEXT NOT NULL,
  hash TEXT NOT NULL,
  reading TEXT NOT NULL,
  status INTEGER,
  answer TEXT
);

CREATE TABLE slice (
  first_entry_id ${key},
  entry_count INTEGER NOT NULL,
  origin_id BIGINT NOT NULL,
  first_ordinal INTEGER NOT NULL,
  end_ordinal INTEGER NOT NULL,
  -- A bit for each ordinal that was accepted: duplicate rule 1.
  accepted ${bytes},
  committed_at BIGINT NOT NULL
);
CREATE INDEX slice_by_origin ON slice (origin_id, end_ordinal);
CREATE INDEX slice_by_time ON slice (committed_at);

-- The id is a hash of the name without case and spacing. On PostgreSQL these rows are the locks.
CREATE TABLE company (
  id ${key},
  name TEXT NOT NULL,
  -- Whether it has sent a dated row without a number, so that rule 4 needs keys for its rows.
  unnumbered INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX company_unnumbered ON company (id) WHERE unnumbered = 1;

-- Entries with consecutive ids that are alike in every column here. `documents` and `notes` have a
-- line for each; the documents are packed with LZ4. To change one entry, its run is cut.
CREATE TABLE entry_run (
  id ${key},
  entry_count INTEGER NOT NULL,
  -- A state of the contract, with `counted` for open and aggregated: the group knows which.
  state TEXT NOT NULL,
  standing TEXT NOT NULL,
  taken_back INTEGER NOT NULL,
  group_id BIGINT,
  company BIGINT NOT NULL,
  company_id TEXT NOT NULL,
  scope TEXT,
  totals TEXT NOT NULL,
  reason TEXT,
  notes TEXT NOT NULL,
  documents ${bytes} NOT NULL
);
CREATE INDEX run_by_group ON entry_run (group_id${and_id}) WHERE group_id IS NOT NULL;
CREATE INDEX run_by_company ON entry_run (company${and_id});
CREATE INDEX run_by_state ON entry_run (state${and_id}) WHERE state <> 'counted';

-- The runs whose details retention has removed.
CREATE TABLE purged_run (
  id ${key}
);

-- Finds entries by hashes of their identity. What it finds is checked against the entry itself.
-- A segment is a sorted list of keys, cut into blocks; `bounds` has each block's first and last.
CREATE TABLE key_segment (
  id ${key},
  key_count BIGINT NOT NULL,
  bounds ${bytes} NOT NULL
);

-- Its id is its segment's plus its position there.
CREATE TABLE key_block (
  id ${key},
  keys ${bytes} NOT NULL
);

-- A later entry that repeats, conflicts with, replaces or reverses an earlier one.
CREATE TABLE entry_link (
  earlier_id BIGINT NOT NULL,
  entry_id BIGINT NOT NULL,
  answered INTEGER NOT NULL,
  PRIMARY KEY (earlier_id, entry_id)
) ${index_only};

-- A group and, once it has completed_by, an aggregate.
CREATE TABLE entry_group (
  id ${key},
  group_key TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  nonce BIGINT NOT NULL,
  previous_id BIGINT NOT NULL,
  company BIGINT NOT NULL,
  company_id TEXT,
  totals TEXT NOT NULL,
  opened_at BIGINT NOT NULL,
  last_entry_at BIGINT NOT NULL,
  fed_by BIGINT NOT NULL,
  completed_at BIGINT NOT NULL DEFAULT 0,
  completed_by TEXT,
  -- Retention: 1 once any of its entries has lost its details, 2 once any is forgotten.
  purged INTEGER NOT NULL DEFAULT 0,
  UNIQUE (group_key, sequence)
);
CREATE INDEX group_by_last_entry ON entry_group (last_entry_at) WHERE completed_by IS NULL;
CREATE INDEX group_by_opening ON entry_group (opened_at, id) WHERE completed_by IS NULL;
CREATE INDEX group_by_completion ON entry_group (completed_at, id) WHERE completed_by IS NOT NULL;

-- An aggregate's journey to one sink (the lane): behind, pending, running, blocked or done.
CREATE TABLE delivery (
  id BIGINT NOT NULL,
  lane TEXT NOT NULL,
  state TEXT NOT NULL,
  previous_id BIGINT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  refusals INTEGER NOT NULL DEFAULT 0,
  next_try_at BIGINT NOT NULL,
  owner TEXT,
  answer TEXT,
  created_at BIGINT NOT NULL,
  done_at BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (id, lane)
) ${index_only};
CREATE INDEX delivery_queue ON delivery (lane, state, next_try_at) WHERE state <> 'done';
CREATE INDEX delivery_done ON delivery (lane, done_at) WHERE state = 'done';
CREATE INDEX delivery_behind ON delivery (previous_id) WHERE state = 'behind';

-- A stored entry's way to its group: pending, running or blocked (the service call), callback,
-- ready (to be routed) or parked (the entry is held).
CREATE TABLE service_call (
  id ${key},
  lane TEXT NOT NULL DEFAULT 'service',
  state TEXT NOT NULL,
  company BIGINT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  refusals INTEGER NOT NULL DEFAULT 0,
  next_try_at BIGINT NOT NULL,
  owner TEXT,
  answer TEXT,
  created_at BIGINT NOT NULL,
  -- What the service said: nothing yet, 'accepted' (with any result), 'refused' or 'silent'.
  verdict TEXT,
  result TEXT,
  released INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX call_queue ON service_call (lane, state, next_try_at);
CREATE INDEX call_by_company ON service_call (company, state);

-- The history of an entry, a batch or an aggregate: attempts, call-backs, warnings and repairs.
CREATE TABLE event (
  id ${serial_key},
  subject TEXT NOT NULL,
  subject_id BIGINT NOT NULL,
  happened_at BIGINT NOT NULL,
  kind TEXT NOT NULL,
  actor TEXT,
  detail TEXT NOT NULL
);
CREATE INDEX event_by_subject ON event (subject_id, subject);

${tuning}
