-- Stores callbacks that arrived together. The server keeps a function's plan, even
-- behind a pooler, where a client can keep no statement prepared.
CREATE FUNCTION keep_callbacks(received timestamptz, ids text[], sources text[], signatures bytea[], bodies bytea[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO callbacks (id, source, received_at, signature, body)
    SELECT unnest(ids), unnest(sources), received, unnest(signatures), unnest(bodies);
END $$;
-- It runs with its caller's rights, so whoever may insert callbacks may call it.
GRANT EXECUTE ON FUNCTION keep_callbacks TO PUBLIC;
