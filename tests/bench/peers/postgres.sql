-- The same tables, indexes and log in PostgreSQL, and enroll() in PL/pgSQL. Ids compare byte by
-- byte, its fastest collation, and lop's pages keep room for updates that touch no index.

CREATE TABLE lop(
  ma      text COLLATE "C" PRIMARY KEY,
  con_lai integer NOT NULL CHECK(con_lai >= 0)
) WITH (fillfactor = 50);
CREATE TABLE dangky(
  lop       text COLLATE "C" NOT NULL,
  sinh_vien text COLLATE "C" NOT NULL,
  PRIMARY KEY(lop, sinh_vien)
);
CREATE INDEX ON dangky(sinh_vien, lop);
CREATE TABLE enroll_log(
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  at         timestamptz NOT NULL DEFAULT now(),
  event      text NOT NULL,
  lop        text NOT NULL,
  sinh_vien  text,
  request_id text
);

-- A class that is full matches no row, so its refusal takes no lock and writes nothing.
CREATE FUNCTION enroll(code text, student text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  UPDATE lop SET con_lai = con_lai - 1 WHERE ma = code AND con_lai > 0;
  IF NOT FOUND THEN
    RETURN CASE
      WHEN EXISTS (SELECT FROM dangky WHERE lop = code AND sinh_vien = student)
        THEN 'already_enrolled'
      WHEN EXISTS (SELECT FROM lop WHERE ma = code) THEN 'full'
      ELSE 'no_such_class' END;
  END IF;
  INSERT INTO dangky VALUES (code, student) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    UPDATE lop SET con_lai = con_lai + 1 WHERE ma = code;
    RETURN 'already_enrolled';
  END IF;
  INSERT INTO enroll_log(event, lop, sinh_vien) VALUES ('enrolled', code, student);
  RETURN 'enrolled';
END $$;
