package postgres

import (
	"bytes"

	"aurum/profile/source/internal/relational"
)

// arraySplitter reads the text of arrays, such as [0:1]={{a,"b c"},{NULL,d}}. All dimensions make one list.
func arraySplitter(delimiter byte) relational.Splitter {
	var unescaped []byte
	return func(text []byte, item func([]byte)) {
		for at := bytes.IndexByte(text, '{') + 1; at < len(text); {
			switch text[at] {
			case '{', '}', delimiter:
				at++
			case '"':
				unescaped = unescaped[:0]
				for at++; at < len(text) && text[at] != '"'; at++ {
					if text[at] == '\\' && at+1 < len(text) {
						at++
					}
					unescaped = append(unescaped, text[at])
				}
				at++
				item(unescaped)
			default:
				start := at
				for at < len(text) && text[at] != delimiter && text[at] != '}' {
					at++
				}
				if value := text[start:at]; string(value) != "NULL" {
					item(value)
				}
			}
		}
	}
}
