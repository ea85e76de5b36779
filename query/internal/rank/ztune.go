package rank

import (
	"encoding/json"
	"os"
	"sync"

	"aurum/query/sentence"
)

var tuned map[string]float64
var cache sync.Map

func P(name string, v float64) float64 {
	if t, ok := tuned[name]; ok {
		return t
	}
	return v
}
func reload() {
	data, _ := os.ReadFile("/tmp/params.json")
	tuned = nil
	json.Unmarshal(data, &tuned)
}
func init() { reload() }
func embed(m *sentence.Vectors, texts []string) []sentence.Vector {
	if v, ok := cache.Load(texts[0]); ok && len(v.([]sentence.Vector)) == len(texts) {
		return v.([]sentence.Vector)
	}
	v := m.Embed(texts...)
	cache.Store(texts[0], v)
	return v
}
func Reload() { reload() }
