CREATE TABLE reruns (
    experiment_id uuid PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    original_id uuid NOT NULL
);

CREATE TABLE crates (
    experiment_id uuid PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    digest text NOT NULL,
    author text NOT NULL,
    imported_at timestamptz NOT NULL DEFAULT now()
);

-- A build that came in a crate is its member's word, so it is no part of the cache.
ALTER TABLE builds ADD cached boolean NOT NULL DEFAULT true;
DROP INDEX builds_once;
CREATE UNIQUE INDEX builds_once ON builds (workload, content_hash, architecture)
    WHERE cached AND state IN ('queued', 'running', 'passed');
