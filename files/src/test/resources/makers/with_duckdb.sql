-- Writes the samples duckdb.*. Run it in ../samples.
SET TimeZone = 'UTC';
CREATE TABLE plain AS FROM (VALUES
  (1, 0.5::DOUBLE, 'a, "b"', true, DATE '2026-03-14', TIMESTAMPTZ '2026-03-14 12:30:01.5+00'),
  (NULL, NULL, NULL, NULL, NULL, NULL),
  (3, -2, '', false, DATE '1969-12-31', TIMESTAMPTZ '1969-12-31 23:59:59+00')) v(id, x, text, ok, day, seen);
COPY plain TO 'duckdb.csv';
COPY plain TO 'duckdb.json';
COPY (FROM (VALUES
  (255::UTINYINT, 18446744073709551615::UBIGINT, 1.50::DECIMAL(4,2), 1.5::DECIMAL(30,1), UUID '00112233-4455-6677-8899-aabbccddeeff',
   INTERVAL '2 days 3 seconds', TIME '01:02:03', [{'a': [1, NULL]}], MAP {'k': 1}, 'lo'::ENUM('lo', 'hi')),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) v(u8, u64, cost, wide, id, took, clock, nested, counts, kind))
TO 'duckdb.parquet';
