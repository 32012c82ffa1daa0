CREATE TABLE judgements (
    experiment_id uuid PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    format bigint NOT NULL,
    coverage double precision NOT NULL,
    baselines json NOT NULL,
    results json,
    passed boolean,
    regressed boolean NOT NULL
);
CREATE INDEX judgements_open ON judgements (experiment_id) WHERE passed IS NULL;

CREATE TABLE point_repeats (
    experiment_id uuid REFERENCES experiments ON DELETE CASCADE,
    point bigint,
    numbers bigint[] NOT NULL,
    at_max json,
    PRIMARY KEY (experiment_id, point)
);

-- The last event of an experiment with checks waits for their verdicts. The relay works them out and publishes it.
CREATE FUNCTION awaits_verdicts(it experiments) RETURNS boolean LANGUAGE sql STABLE
    RETURN it.queued + it.running = 0 AND EXISTS (SELECT FROM judgements WHERE experiment_id = it.id AND passed IS NULL);
CREATE FUNCTION wake_relay() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('boardyard', 'published');
    RETURN NULL;
END $$;
DROP TRIGGER publish_state ON experiments;
CREATE CONSTRAINT TRIGGER publish_state AFTER UPDATE ON experiments INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.state <> NEW.state AND NOT awaits_verdicts(NEW)) EXECUTE FUNCTION publish_experiment();
CREATE TRIGGER ask_for_verdicts AFTER UPDATE ON experiments FOR EACH ROW
    WHEN (OLD.state <> NEW.state AND awaits_verdicts(NEW)) EXECUTE FUNCTION wake_relay();

-- With adaptive repeats an empty queue may fill again, and its runs must still be spread evenly over the boards.
CREATE OR REPLACE FUNCTION close_queues() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    UPDATE queues SET open = false WHERE experiment_id = NEW.id AND open;
    IF NOT EXISTS (SELECT FROM point_repeats WHERE experiment_id = NEW.id) THEN
        DELETE FROM placements WHERE queue_id = ANY (array(SELECT id FROM queues WHERE experiment_id = NEW.id));
    END IF;
    RETURN NULL;
END $$;
