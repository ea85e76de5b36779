package files

// Limits on one file or table. Passing one refuses that file alone.
const (
	// MaxRatio bounds unpacked size over packed size, once FreeUnpackedBytes are passed. Exports pack by 3 to 50.
	MaxRatio          = 500
	FreeUnpackedBytes = 128 << 20
	// MaxWindowBytes is the memory that a zstd file may ask for, and is what the zstd program allows unasked.
	MaxWindowBytes = 128 << 20
	// MaxArchiveEntries and MaxDirectoryBytes bound a zip archive's list of files.
	MaxArchiveEntries = 50_000
	MaxDirectoryBytes = 32 << 20
	// MaxPartColumns bounds the columns of all parts of a table together.
	MaxPartColumns = 100_000
	// MaxNamedFiles is the most files of one table that the SQL for another engine lists by name.
	MaxNamedFiles = 10_000
	// MaxSpoolBytes bounds the packed rows that are kept of a source's families. Further members are read each time.
	MaxSpoolBytes = 4 << 30
)
