package web_test

import (
	"fmt"
	"testing"
)

func (b *tab) drop(name, content string) {
	evaluate[bool](b, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	}`, content, name)
}

func TestAFileThatIsDroppedFindsWhatAddsToItAtAnotherSite(t *testing.T) {
	b := visit(t, shared(t).finance, "#/")
	leads := "customer,<i>stand</i>\n"
	for n := range 40 {
		leads += fmt.Sprintf("C-%d,%d\n", 1005+n, n%5)
	}
	b.drop("leads.csv", leads)
	b.sees("#found", "40 rows · customer, <i>stand</i>", "customers.csv", "adds 5 columns", "100% match", "SELECT")
	b.screenshots("bring")
	b.drop("notes.pdf", "%PDF")
	b.sees("#found [role=alert]", "notes.pdf holds no table")
}
