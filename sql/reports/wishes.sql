-- After a lottery: the wishes that were met, by tier and by rank, and how many were lost for want
-- of a seat. 'all' stands for every tier, or every rank.

WITH
  every(tiers, ranks) AS (VALUES (0, 0), (0, 1), (1, 0), (1, 1)),
  result AS (
    SELECT iif(tiers, 'all', tier) AS tier, iif(ranks, 'all', rank) AS rank,
           outcome IN ('enrolled', 'already_enrolled') AS met,
           outcome IN ('full', 'reserved') AS no_seat
    FROM lottery_result, every)
SELECT tier, rank, count(*) AS wishes, sum(met) AS met,
       CAST(round(100.0 * avg(met)) AS INTEGER) AS percent, sum(no_seat) AS no_seat
FROM result GROUP BY tier, rank ORDER BY tier, rank;
