package eval

import (
	"path/filepath"

	"aurum/config"
	"aurum/query/internal/search"
	"aurum/query/sentence"
	"aurum/query/srql"
)

// Vocabulary is what an agent's configuration adds to the language. The zero value adds nothing.
type Vocabulary struct {
	Glossary search.Glossary
	// Model is nil unless one is loaded. ModelDoubt then says why, if the configuration names one.
	Model      *sentence.Vectors
	ModelDoubt string
	library    *srql.Library
}

// LoadVocabulary reads a configuration's glossary and its file of functions. Its error is a *config.Error.
func LoadVocabulary(settings *config.Config) (Vocabulary, error) {
	text, err := settings.ReadFunctions()
	if err != nil {
		return Vocabulary{}, err
	}
	library, err := srql.ParseLibrary(text)
	if err == nil {
		err = checkCalls(library)
	}
	if err != nil {
		return Vocabulary{}, &config.Error{File: settings.Functions, Message: err.Error()}
	}
	library.Name = filepath.Base(settings.Functions) // callers need not learn the agent's folders
	return Vocabulary{Glossary: search.NewGlossary(settings.Glossary), library: library}, nil
}

// checkCalls finds a misspelt function when the file is loaded, and not when somebody's query reaches it.
func checkCalls(library *srql.Library) error {
	r := &run{program: &srql.Program{}, functions: map[string]*srql.Function{}}
	r.learn(Vocabulary{library: library})
	for _, call := range library.Calls() {
		if _, found := primitiveNamed(call.Name); !found && r.functions[call.Name] == nil {
			return r.unknownFunction(call)
		}
	}
	return nil
}

// learn adds a vocabulary. It is called before the program runs, so the program's own functions replace those of the same name.
func (r *run) learn(vocabulary Vocabulary) {
	r.glossary, r.model, r.modelDoubt, r.program.Library = vocabulary.Glossary, vocabulary.Model, vocabulary.ModelDoubt, vocabulary.library
	if vocabulary.library != nil {
		for _, function := range vocabulary.library.Functions {
			r.functions[function.Name] = function
		}
	}
}
