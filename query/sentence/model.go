// Package sentence runs a sentence model on the processor: a BERT network with WordPiece tokens, as
// sentence-transformers saves one.
package sentence

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/nlpodyssey/safetensors"
	"github.com/zeebo/xxh3"
)

// MaxTokens is how much of a text the model reads. A token is a word, or a part of a rare one.
const MaxTokens = 128

// The files of a model.
const (
	configFile    = "config.json"
	modulesFile   = "modules.json"
	poolingFile   = "1_Pooling/config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// Model turns texts into vectors. It is safe for concurrent use.
type Model struct {
	// Digest tells models apart, whose vectors must never be compared.
	Digest uint64

	tokenizer  tokenizer
	encoder    encoder
	mostTokens int
	firstToken bool // a text's vector is that of its first token, not the mean of all
}

type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Positions  string  `json:"position_embedding_type"`
	Width      int     `json:"hidden_size"`
	Wide       int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Pieces     int     `json:"vocab_size"`
	Places     int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// Load reads a model's files. The weights come last, so a model that cannot be used is refused before they are asked for.
func Load(read func(name string) ([]byte, error)) (*Model, error) {
	m, digest := &Model{}, xxh3.New()
	var c config
	var modules []struct{ Type string }
	var pooling struct {
		First bool `json:"pooling_mode_cls_token"`
		Mean  bool `json:"pooling_mode_mean_tokens"`
	}
	decode := func(name string, into any) error {
		data, err := read(name)
		if _, _ = digest.Write(data); err == nil {
			err = json.Unmarshal(data, into)
		}
		return about(name, err)
	}
	if err := decode(configFile, &c); err != nil {
		return nil, err
	}
	if c.Type != "bert" || c.Activation != "gelu" || cmp.Or(c.Positions, "absolute") != "absolute" {
		return nil, fmt.Errorf("it is a %.40q network, and only plain BERT runs here", c.Type)
	}
	if err := cmp.Or(decode(modulesFile, &modules), decode(poolingFile, &pooling)); err != nil {
		return nil, err
	}
	for _, module := range modules {
		if kind := module.Type[strings.LastIndexByte(module.Type, '.')+1:]; kind != "Transformer" && kind != "Pooling" && kind != "Normalize" {
			return nil, fmt.Errorf("its step %.40q does not run here", kind)
		}
	}
	if pooling.First == pooling.Mean {
		return nil, errors.New("it pools by neither the mean nor the first token")
	}
	err := decode(tokenizerFile, &m.tokenizer)
	if _, other := errors.AsType[*json.UnmarshalTypeError](err); other || err == nil && m.tokenizer.Model.Vocabulary["[SEP]"] == 0 {
		return nil, errors.New("its tokenizer is not WordPiece, the only one that runs here")
	} else if err != nil {
		return nil, err
	}
	weights, err := read(weightsFile)
	if _, _ = digest.Write(weights); err == nil {
		err = m.loadWeights(c, weights)
	}
	if err != nil {
		return nil, about(weightsFile, err)
	}
	m.Digest, m.mostTokens, m.firstToken = digest.Sum64(), min(MaxTokens, c.Places), pooling.First
	return m, nil
}

func about(file string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no %s, so it is not a sentence-transformers model with safetensors weights", file)
	}
	return fmt.Errorf("%s: %w", file, err)
}

func (m *Model) loadWeights(c config, data []byte) error {
	if min(c.Width, c.Wide, c.Heads, c.Layers, c.Segments, c.Places-1) < 1 || c.Width%c.Heads != 0 {
		return errors.New("the sizes in " + configFile + " fit no network")
	}
	for _, token := range m.tokenizer.Model.Vocabulary {
		if token < 0 || token >= c.Pieces {
			return errors.New("it lacks tokens that " + tokenizerFile + " has")
		}
	}
	tensors, err := safetensors.Deserialize(data)
	if err != nil {
		return err
	}
	floats := func(name string, count int) (all []float32) {
		tensor, found := tensors.Tensor(name)
		if !found || tensor.DType() != safetensors.F32 || len(tensor.Data()) != 4*count {
			err = cmp.Or(err, fmt.Errorf("it has no %s of %d 32-bit floats", name, count))
			return nil
		}
		all = make([]float32, count)
		_, _ = binary.Decode(tensor.Data(), binary.LittleEndian, all) // the size was checked
		return all
	}
	part := func(name string, outputs, inputs int) affine {
		return affine{floats(name+".weight", outputs*inputs), floats(name+".bias", outputs)}
	}
	w := c.Width
	m.encoder = encoder{
		width: w, heads: c.Heads, epsilon: c.Epsilon, norm: part("embeddings.LayerNorm", w, 1), pieces: floats("embeddings.word_embeddings.weight", c.Pieces*w),
		places: floats("embeddings.position_embeddings.weight", c.Places*w), segments: floats("embeddings.token_type_embeddings.weight", c.Segments*w),
	}
	for i := 0; i < c.Layers && err == nil; i++ {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		m.encoder.layers = append(m.encoder.layers, layer{
			query: part(at+"attention.self.query", w, w), key: part(at+"attention.self.key", w, w), value: part(at+"attention.self.value", w, w),
			mix: part(at+"attention.output.dense", w, w), mixNorm: part(at+"attention.output.LayerNorm", w, 1),
			widen: part(at+"intermediate.dense", c.Wide, w), narrow: part(at+"output.dense", w, c.Wide), norm: part(at+"output.LayerNorm", w, 1),
		})
	}
	return err
}

// Embed returns a vector for each text. Several at once are quicker than one by one, and give the same.
func (m *Model) Embed(texts ...string) []Vector {
	tokens, vectors := make([][]int, len(texts)), make([]Vector, len(texts))
	for i, text := range texts {
		tokens[i] = m.tokenizer.tokens(text, m.mostTokens)
	}
	states := m.encoder.run(tokens)
	for i := range vectors {
		var pooled []Vector
		for t := range tokens[i] {
			if t == 0 || !m.firstToken {
				pooled = append(pooled, m.encoder.row(states, t))
			}
		}
		vectors[i], states = Mean(pooled), states[len(tokens[i])*m.encoder.width:]
	}
	return vectors
}
