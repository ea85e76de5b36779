//go:build unix

package files_test

import (
	"os"
	"syscall"
	"testing"

	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

func TestPipesLinksAndTheDataFolderAreNotRead(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{"a.csv": orders, "data/b.csv": orders, "data/c.pdf": ""})
	outside := write(t, t.TempDir(), map[string]string{"a.zip": zipped(t, map[string]string{"a.csv": orders})})
	for _, name := range []string{"pipe.csv", "pipe.txt", "pipe.zip", "pipe.csv.gz", "part-0", "pipe"} {
		must(t, syscall.Mkfifo(folder+"/"+name, 0o600))
	}
	must(t, os.Symlink(outside+"/a.zip", folder+"/out.zip"))
	src := files.New(files.Disk{Path: folder, Skip: []string{folder + "/data"}}, files.Options{Formats: []files.Format{plain()}})
	expect(t, src, map[string]string{"a.csv": ordersRead, "out.zip": "~not followed"})

	must(t, os.Remove(folder+"/out.zip"))
	table := sourcetest.List(t, src)["a.csv"]
	must(t, os.Rename(folder+"/pipe", folder+"/a.csv"))
	if _, _, err := sourcetest.Read(t.Context(), src, table); err == nil {
		t.Error("a pipe that took a file's place was read")
	}
}
