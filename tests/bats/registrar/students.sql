-- Prints the calls of shell :shell for :students students, five carts each, drawn by a fixed hash.
-- A cart is a class with the parent and lab it needs, but one in ten forgets them. Squaring the
-- draw makes some classes popular enough to fill.

CREATE TEMP TABLE offer(n INTEGER PRIMARY KEY, lop, course, parent, needs);
INSERT INTO offer SELECT NULL, lop, course, parent, needs FROM enroll_section ORDER BY lop;

CREATE TEMP TABLE lab AS
SELECT course, lop, row_number() OVER (PARTITION BY course ORDER BY lop) - 1 AS n,
       count(*) OVER (PARTITION BY course) AS labs
FROM enroll_section WHERE kind = 'TN';
CREATE INDEX temp.lab_course ON lab(course);

CREATE TEMP TABLE cart AS
WITH RECURSIVE cart(n, draw) AS (
  SELECT 0, 1234567 * :shell
  UNION ALL
  SELECT n + 1, draw * 48271 % 2147483647 FROM cart WHERE n + 1 < 5 * :students)
SELECT n, draw, 1 + (draw % 10007) * (draw % 10007) * (SELECT count(*) FROM offer) / 10007 / 10007 AS pick
FROM cart;

SELECT printf('SELECT enroll_all(%Q, ''SV%05d'', ''%d-%d'');',
  iif(draw % 10 = 0, json_array(offer.lop),
      json_array(offer.lop, coalesce(parent, offer.lop), coalesce(lab.lop, offer.lop))),
  cart.n / 5, :shell, cart.n)
FROM cart JOIN offer ON offer.n = pick
LEFT JOIN lab ON needs = 'TN' AND lab.course = offer.course AND lab.n = draw % labs
ORDER BY cart.n;
