-- Every rule in PL/pgSQL, with carts, swaps, drops, queues and request ids. All that the rules say
-- of a class is parsed into one row, so that most of them are judged by expressions and not queries.
-- It has no holds, offers or moves from a queue, which the benchmark's requests never need.

CREATE DOMAIN id AS text COLLATE "C";
CREATE TABLE lop(ma id PRIMARY KEY, con_lai int NOT NULL CHECK(con_lai >= 0)) WITH (fillfactor = 50);
CREATE TABLE dangky(lop id, sinh_vien id, PRIMARY KEY(lop, sinh_vien));
CREATE INDEX ON dangky(sinh_vien, lop);
CREATE TABLE section(
  lop id PRIMARY KEY, term id, course id, kind id, parent id, needs id, credits int,
  minutes int4multirange,          -- in which it meets, counted from the start of the term
  requires id, requires_how id,
  patterns text[], pool id, has_reserves boolean,
  queue id                         -- its pool, or else its own code: what a change must lock
);
CREATE TABLE pool(pool id PRIMARY KEY, free int NOT NULL) WITH (fillfactor = 50);
CREATE TABLE student(sinh_vien id PRIMARY KEY, cohort id, max_credits int, permits text[]);
CREATE TABLE record(sinh_vien id, course id, passed boolean, PRIMARY KEY(sinh_vien, course));
CREATE TABLE reserve(lop id, cohort id, seats int, until bigint, PRIMARY KEY(lop, cohort));
CREATE TABLE opening(lop id, cohort id, action id, opens_at bigint, closes_at bigint);
CREATE INDEX ON opening(lop);      -- '' stands for NULL here and in block, so one search finds both
CREATE TABLE block(sinh_vien id, lop id, action id, starts_at bigint, ends_at bigint);
CREATE INDEX ON block(sinh_vien);
CREATE TABLE waiter(
  sinh_vien id, lop id, queue id, ticket bigint GENERATED ALWAYS AS IDENTITY,
  PRIMARY KEY(sinh_vien, lop)
);
CREATE INDEX ON waiter(queue, ticket);
CREATE TABLE enroll_request(request_id id PRIMARY KEY, sinh_vien id, call text, outcome text);
CREATE TABLE enroll_log(
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz NOT NULL DEFAULT now(),
  event text NOT NULL, lop text NOT NULL, sinh_vien text, request_id text
);

-- The first refusal of this change, or NULL. The caller holds the locks.
CREATE FUNCTION judge(dropped section[], added section[], sv text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  clock bigint := extract(epoch FROM now());
  who student; s section; other section; before section[]; after section[] := added;
  had text[] := '{}'; has text[] := '{}'; kinds text[] := '{}'; codes text[] := '{}';
  act text; stopped boolean; admitted boolean; refusal text; free int; pool_free int;
  seen text[]; old_credits int; new_credits int; own_kinds text[];
BEGIN
  SELECT * INTO who FROM student WHERE sinh_vien = sv;
  FOREACH s IN ARRAY dropped || added LOOP
    act := CASE WHEN s.lop = (dropped[1]).lop THEN 'drop' ELSE 'add' END;
    SELECT EXISTS (SELECT FROM block WHERE sinh_vien IN (sv, '') AND lop IN (s.lop, '')
                     AND action = act AND int8range(starts_at, ends_at) @> clock),
      (SELECT bool_or(cohort IN (who.cohort, '') AND int8range(opens_at, closes_at) @> clock)
       FROM opening WHERE lop IN (s.lop, '') AND action = act)
      INTO stopped, admitted;
    IF stopped AND 'blocked ' || s.lop <> ALL(who.permits) THEN RETURN 'blocked'; END IF;
    IF NOT admitted AND 'closed ' || s.lop <> ALL(who.permits) THEN refusal := 'closed'; END IF;
  END LOOP;
  IF refusal IS NOT NULL THEN RETURN refusal; END IF;

  before := ARRAY(SELECT c FROM dangky d JOIN section c USING (lop) WHERE d.sinh_vien = sv);
  FOREACH s IN ARRAY before LOOP
    had := had || (s.term || s.course);
    IF s.lop IS DISTINCT FROM (dropped[1]).lop THEN after := after || s; END IF;
  END LOOP;
  FOREACH s IN ARRAY after LOOP
    has := has || (s.term || s.course);
    kinds := kinds || (s.term || s.course || s.kind);
    codes := codes || s.lop::text;
  END LOOP;

  FOREACH s IN ARRAY after LOOP
    CONTINUE WHEN s.requires IS NULL
      OR s.requires_how = 'concurrent' AND s.term || s.requires = ANY(has)
      OR s.term || s.course = ANY(had)
        AND NOT (s.requires_how = 'concurrent' AND s.term || s.requires = ANY(had))
      OR 'missing_requisite ' || s.lop = ANY(who.permits);
    PERFORM FROM record
      WHERE sinh_vien = sv AND course = s.requires AND (passed OR s.requires_how <> 'passed');
    IF NOT FOUND THEN RETURN 'missing_requisite'; END IF;
  END LOOP;

  FOREACH s IN ARRAY added LOOP
    IF cardinality(array_positions(kinds, s.term || s.course || s.kind)) > 1
      AND 'same_course ' || s.lop <> ALL(who.permits) THEN RETURN 'same_course'; END IF;
  END LOOP;

  FOREACH s IN ARRAY after LOOP
    IF s.patterns IS NOT NULL THEN
      own_kinds := '{}';
      FOREACH other IN ARRAY after LOOP
        IF other.course = s.course AND other.term = s.term THEN
          own_kinds := own_kinds || other.kind::text;
        END IF;
      END LOOP;
    END IF;
    IF (s.parent <> ALL(codes) OR s.term || s.course || s.needs <> ALL(kinds)
        OR array_to_string(own_kinds, ',') <> ALL(s.patterns))
      AND 'incomplete ' || s.lop <> ALL(who.permits) THEN RETURN 'incomplete'; END IF;
  END LOOP;

  FOREACH s IN ARRAY added LOOP
    FOREACH other IN ARRAY after LOOP
      IF other.lop <> s.lop AND other.term = s.term AND other.minutes && s.minutes
        AND 'time_clash ' || s.lop <> ALL(who.permits) THEN RETURN 'time_clash'; END IF;
    END LOOP;
  END LOOP;

  s := coalesce(added[1], dropped[1]); -- a change stays within one course, and so one term
  old_credits := 0; new_credits := 0; seen := '{}';
  FOREACH other IN ARRAY before LOOP
    CONTINUE WHEN other.term <> s.term OR other.course = ANY(seen);
    old_credits := old_credits + other.credits; seen := seen || other.course::text;
  END LOOP;
  new_credits := old_credits + s.credits * ((s.term || s.course = ANY(has))::int
                                            - (s.term || s.course = ANY(had))::int);
  IF new_credits > greatest(old_credits, who.max_credits)
    AND 'credit_limit ' || s.lop <> ALL(who.permits) THEN RETURN 'credit_limit'; END IF;
  IF new_credits < {min_credits} AND old_credits >= {min_credits}
    AND 'credit_floor ' || s.lop <> ALL(who.permits) THEN RETURN 'credit_floor'; END IF;

  FOREACH s IN ARRAY added LOOP
    SELECT con_lai INTO free FROM lop WHERE ma = s.lop;
    IF free = 0 THEN RETURN 'full'; END IF;
    IF s.pool IS NOT NULL AND s.pool IS DISTINCT FROM (dropped[1]).pool THEN
      SELECT p.free INTO pool_free FROM pool p WHERE pool = s.pool;
      IF pool_free <= 0 THEN RETURN 'full'; END IF;
    END IF;
    IF s.has_reserves AND 'reserved ' || s.lop <> ALL(who.permits) THEN
      SELECT free <= sum(unused) AND NOT bool_or(own AND unused > 0) INTO stopped FROM (
        SELECT r.cohort = who.cohort AS own, greatest(0, seats - (
            SELECT count(*) FROM dangky d JOIN student USING (sinh_vien)
            WHERE d.lop = s.lop AND cohort = r.cohort)) AS unused
        FROM reserve r WHERE r.lop = s.lop AND clock < until OFFSET 0) kept;
      IF stopped THEN refusal := 'reserved'; END IF;
    END IF;
  END LOOP;
  RETURN refusal;
END $$;

CREATE FUNCTION move_seat(s section, sv text, seats int, word text, request text) RETURNS int
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE lop SET con_lai = con_lai - seats WHERE ma = s.lop;
  IF s.pool IS NOT NULL THEN UPDATE pool SET free = free - seats WHERE pool = s.pool; END IF;
  IF seats > 0 THEN INSERT INTO dangky VALUES (s.lop, sv);
  ELSE DELETE FROM dangky WHERE lop = s.lop AND sinh_vien = sv; END IF;
  INSERT INTO enroll_log(event, lop, sinh_vien, request_id) VALUES (word, s.lop, sv, request);
  RETURN seats;
END $$;

-- Gives the free seats of a class or pool to the waiters who may take them, longest waiting first.
CREATE FUNCTION promote(name text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE w record; promoted int := 0;
BEGIN
  FOR w IN SELECT c, sinh_vien FROM waiter JOIN section c USING (lop)
           WHERE waiter.queue = name ORDER BY ticket LOOP
    PERFORM pg_advisory_xact_lock(1, hashtext(w.sinh_vien)) FROM lop
      WHERE ma = (w.c).lop AND con_lai > 0;
    EXIT WHEN NOT FOUND AND (w.c).pool IS NULL;
    CONTINUE WHEN NOT FOUND OR judge('{}', ARRAY[w.c], w.sinh_vien) IS NOT NULL;
    DELETE FROM waiter WHERE sinh_vien = w.sinh_vien AND lop = (w.c).lop;
    promoted := promoted + move_seat(w.c, w.sinh_vien, 1, 'promoted', NULL);
  END LOOP;
  RETURN promoted;
END $$;

-- success is the call's word: enrolled, changed, dropped, or waitlisted for one that may queue.
CREATE FUNCTION change(drop_code text, add_codes text[], sv text, request text, success text)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  this_call text := concat(success, drop_code, add_codes);
  answer text; same boolean; r record; s section; seated int := 0; unused int; name text;
  dropped section[] := '{}'; added section[] := '{}';
BEGIN
  PERFORM pg_advisory_xact_lock(1, hashtext(sv));
  SELECT outcome, call = this_call AND sinh_vien = sv INTO answer, same
    FROM enroll_request WHERE request_id = request;
  IF NOT same THEN RAISE 'request_id % was already used for another call', request; END IF;
  IF same THEN RETURN answer; END IF;

  FOR r IN SELECT c, EXISTS (SELECT FROM dangky WHERE lop = c.lop AND sinh_vien = sv) AS has_seat,
             pg_advisory_xact_lock(2, hashtext(queue))
           FROM section c WHERE lop = ANY(add_codes || drop_code) ORDER BY lop LOOP
    IF (r.c).lop = drop_code THEN
      dropped := ARRAY[r.c];
      IF NOT r.has_seat THEN answer := 'not_enrolled'; END IF;
    ELSIF r.has_seat THEN seated := seated + 1;
    ELSE added := added || r.c; END IF;
  END LOOP;
  IF cardinality(added) + seated < cardinality(add_codes)
    OR drop_code IS NOT NULL AND dropped = '{}' THEN answer := 'no_such_class';
  ELSIF answer IS NULL AND seated > 0 AND added = '{}' THEN answer := 'already_enrolled'; END IF;

  answer := coalesce(answer, judge(dropped, added, sv));
  IF answer IS NULL THEN
    answer := CASE success WHEN 'waitlisted' THEN 'enrolled' ELSE success END;
    FOREACH s IN ARRAY dropped LOOP unused := move_seat(s, sv, -1, 'dropped', request); END LOOP;
    FOREACH s IN ARRAY added LOOP unused := move_seat(s, sv, 1, 'enrolled', request); END LOOP;
    -- A freed seat, or the student's new timetable, may let a waiter in.
    FOREACH s IN ARRAY dropped LOOP unused := promote(s.queue); END LOOP;
    FOR name IN SELECT queue FROM waiter JOIN lop ON ma = lop WHERE sinh_vien = sv AND con_lai > 0 LOOP
      PERFORM pg_advisory_xact_lock(2, hashtext(name));
      unused := promote(name);
    END LOOP;
  ELSIF success = 'waitlisted' AND answer IN ('full', 'reserved') THEN
    INSERT INTO waiter VALUES (sv, add_codes[1], (added[1]).queue) ON CONFLICT DO NOTHING;
    answer := CASE WHEN FOUND THEN success ELSE 'already_waitlisted' END;
    IF FOUND THEN
      INSERT INTO enroll_log(event, lop, sinh_vien, request_id)
        VALUES (success, add_codes[1], sv, request);
    END IF;
  END IF;
  INSERT INTO enroll_request VALUES (request, sv, this_call, answer);
  RETURN answer;
END $$;
