-- SQLite keeps its statements prepared, and needs no function.
SELECT 1;
