-- An import's attempts have no run until it is committed.
ALTER TABLE attempts ALTER COLUMN run_id DROP NOT NULL;

ALTER TABLE experiments ADD COLUMN labels json NOT NULL DEFAULT '{}';

CREATE TABLE imports (
    id uuid PRIMARY KEY,
    owner_id uuid NOT NULL REFERENCES users (id),
    attempts uuid[] NOT NULL,
    expires_at timestamptz NOT NULL,
    blob text,
    upload json,
    tries bigint NOT NULL,
    problems json
);

CREATE TRIGGER discard_blob AFTER DELETE ON imports FOR EACH ROW
    WHEN (OLD.blob IS NOT NULL) EXECUTE FUNCTION discard_blob('0');
CREATE TRIGGER release_blob AFTER UPDATE OF blob ON imports FOR EACH ROW
    WHEN (OLD.blob IS NOT NULL AND NEW.blob IS NULL) EXECUTE FUNCTION discard_blob('0');
