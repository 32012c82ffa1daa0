-- The metrics of passed runs once more, packed, as their JSON takes too long to parse in a large experiment.
CREATE TABLE figures (
    experiment_id uuid REFERENCES experiments ON DELETE CASCADE,
    number bigint,
    head bytea NOT NULL,
    cells bytea NOT NULL,
    PRIMARY KEY (experiment_id, number)
);
ALTER TABLE figures ALTER cells SET STORAGE EXTERNAL;

CREATE TABLE figure_legends (
    experiment_id uuid REFERENCES experiments ON DELETE CASCADE,
    key bigint,
    legend text NOT NULL,
    PRIMARY KEY (experiment_id, key)
);

CREATE FUNCTION legend_key(experiment uuid, words text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    hash bigint := hashtextextended(words, 0);
BEGIN
    IF NOT EXISTS (SELECT FROM figure_legends WHERE experiment_id = experiment AND key = hash) THEN
        -- `count_runs` takes this lock anyway. Taken after the insertion, it could deadlock.
        PERFORM FROM experiments WHERE id = experiment FOR NO KEY UPDATE;
        INSERT INTO figure_legends VALUES (experiment, hash, words) ON CONFLICT DO NOTHING;
    END IF;
    RETURN hash;
END $$;

-- PostgreSQL reads no field of a document that has a NUL in any of its texts.
CREATE FUNCTION without_nul(document json) RETURNS json LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN strpos(document::text, '\u0000') = 0 THEN document
        ELSE regexp_replace(document::text, '(?<!\\)((?:\\\\)*)\\u0000', '\1\\u0020', 'g')::json END
$$;

-- Format 1, which analysis/figures/packing.py describes and reads.
CREATE FUNCTION pack_figures(run runs) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    layout text;
    packed bytea;
    setting text;
BEGIN
    SELECT json_agg(json_build_array(name, unit, source, scope)),
        string_agg(float8send(coalesce(value, 'NaN')) || int4send(
            (least(greatest(coalesce(coverage, 1), 0), 1) * 1e9)::int
            | (coalesce(clipped, false)::int << 30) | (coalesce(unresolved, false)::int << 31)), '')
    INTO layout, packed
    FROM json_each(without_nul(run.metrics)) AS entry (name, metric), json_to_record(metric) AS fields (
        value float8, unit text, source text, scope text, coverage float8, clipped boolean, unresolved boolean);

    SELECT json_agg(json_build_array(
        attempt.role, attempt.board, coalesce(seen.throttled::text = 'true', false),
        coalesce(board.architecture, seen.architecture), board.kind, board.meter, board.tags
    ) ORDER BY attempt.id <> attempt.crew, attempt.role)
    INTO setting
    FROM attempts AS attempt
        LEFT JOIN boards AS board ON board.name = attempt.board AND board.agent_id = attempt.agent_id,
        json_to_record(without_nul(attempt.conditions)) AS seen (throttled json, architecture text)
    WHERE attempt.crew = run.attempt_id;

    INSERT INTO figures VALUES (
        run.experiment_id, run.number,
        int2send(1::smallint) || uuid_send(run.id)
            || int8send(run.number) || int8send(run.point) || int8send(run.repeat) || int8send(run.lane)
            || int8send(legend_key(run.experiment_id, coalesce(layout, '[]')))
            || int8send(legend_key(run.experiment_id, coalesce(setting, '[]'))),
        coalesce(packed, ''))
    ON CONFLICT (experiment_id, number) DO UPDATE SET head = excluded.head, cells = excluded.cells;
END $$;

-- The copy follows the runs, whichever statement changes them.
CREATE FUNCTION follow_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.state = 'passed' THEN
        DELETE FROM figures WHERE experiment_id = OLD.experiment_id AND number = OLD.number;
    END IF;
    IF NEW.state = 'passed' AND NOT NEW.warmup THEN
        PERFORM pack_figures(NEW);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER add_figures AFTER INSERT ON runs FOR EACH ROW
    WHEN (NEW.state = 'passed') EXECUTE FUNCTION follow_run();
CREATE TRIGGER change_figures AFTER UPDATE OF state, metrics, attempt_id, warmup, point, repeat, lane ON runs FOR EACH ROW
    WHEN (NEW.state = 'passed' OR OLD.state = 'passed') EXECUTE FUNCTION follow_run();

-- A run that arrives finished comes before its attempts, and conditions may be reported late.
CREATE FUNCTION follow_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pack_figures(run) FROM runs AS run
    WHERE id = NEW.run_id AND attempt_id = NEW.crew AND state = 'passed' AND NOT warmup;
    RETURN NULL;
END $$;
CREATE TRIGGER change_figures AFTER INSERT OR UPDATE OF conditions ON attempts FOR EACH ROW
    WHEN (NEW.ended_at IS NOT NULL OR NEW.outcome IS NOT NULL) EXECUTE FUNCTION follow_attempt();

SELECT count(*) FROM (SELECT * FROM runs WHERE state = 'passed' AND NOT warmup ORDER BY experiment_id, number) AS run,
    pack_figures(run);
