package mysql

import (
	"testing"

	"aurum/config"
	"aurum/profile/source/sourcetest"
)

func TestSample(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE TABLE digits AS SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7")
	s.Exec("CREATE VIEW numbers AS SELECT a.d + 8 * (b.d + 8 * (c.d + 8 * (e.d + 8 * f.d))) AS n FROM digits a, digits b, digits c, digits e, digits f")
	s.Exec("CREATE TABLE typed (id int PRIMARY KEY, flag boolean, small tinyint(1), price float, tags set('a','b'), at datetime)")
	s.Exec("INSERT INTO typed SELECT n - 100, n % 2, n % 5, n / 7, 'a,b', '2024-01-31 13:05' FROM numbers")
	s.Exec("CREATE TABLE items (sale bigint, line int, PRIMARY KEY (sale, line)) SELECT n DIV 2 AS sale, n % 2 AS line FROM numbers")
	s.Exec("CREATE TABLE clumped (id bigint PRIMARY KEY) SELECT IF(n = 0, 1000000000000, n) AS id FROM numbers")
	s.Exec("CREATE TABLE named (id varchar(9) PRIMARY KEY) SELECT d AS id FROM digits")
	src := s.Source(config.Source{Views: true})
	sourcetest.CheckSampler(t, src, "typed", 0)
	sourcetest.CheckSampler(t, src, "items", 0)
	s.Exec("DELETE FROM typed WHERE CRC32(id) % 4 = 0")
	sourcetest.CheckSampler(t, src, "typed", 0.1)
	for _, name := range []string{"clumped", "named", "digits", "numbers"} {
		sourcetest.WantNoSample(t, src, name, 32768)
	}
}
