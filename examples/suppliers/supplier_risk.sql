SELECT s.name AS supplier, s."address.city" AS city, count(*) AS incidents, min(e.gs) AS worst
FROM suppliers s JOIN events e ON e.geo_city = s."address.city"
WHERE e.gs < 0
GROUP BY s.name, s."address.city"
