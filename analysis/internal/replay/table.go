package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"

	"github.com/klauspost/compress/flate"
)

// table holds rows of whole numbers by column. A column has similar values, so it zips to a
// small part of what JSON would take. page/data.js reads it back.
type table struct {
	names   []string
	columns [][]byte
	rows    int
	// latest is the time of the last row.
	latest int64
	// fed is how much of each column, and fedRows how many rows, a live page has been given.
	fed     []int
	fedRows int
}

// newTable names the columns that follow the time.
func newTable(names ...string) *table {
	names = append([]string{"t"}, names...)
	return &table{names: names, columns: make([][]byte, len(names)), fed: make([]int, len(names))}
}

// add appends a row. Its time is stored as the step from the row before.
func (t *table) add(time int64, cells ...int64) {
	t.columns[0] = binary.AppendVarint(t.columns[0], time-t.latest)
	for i, cell := range cells {
		t.columns[1+i] = binary.AppendVarint(t.columns[1+i], cell)
	}
	t.latest = time
	t.rows++
}

func (t *table) MarshalJSON() ([]byte, error) {
	var zipped bytes.Buffer
	zip, err := flate.NewWriter(&zipped, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	for _, column := range t.columns {
		// Flushing gives each column a Huffman code of its own.
		_, writeErr := zip.Write(column)
		err = errors.Join(err, writeErr, zip.Flush())
	}
	if err := errors.Join(err, zip.Close()); err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{"names": t.names, "rows": t.rows, "zipped": zipped.Bytes()})
}

// rowsToFeed is the part of a table that a live page lacks. It is too small to be worth zipping.
type rowsToFeed struct {
	Names  []string `json:"names"`
	Rows   int      `json:"rows"`
	Packed []byte   `json:"packed"`
}

// feed returns the rows that were added since the last call.
func (t *table) feed() rowsToFeed {
	part := rowsToFeed{Names: t.names, Rows: t.rows - t.fedRows, Packed: []byte{}}
	for i, column := range t.columns {
		part.Packed = append(part.Packed, column[t.fed[i]:]...)
		t.fed[i] = len(column)
	}
	t.fedRows = t.rows
	return part
}

func (t *table) rewind() {
	clear(t.fed)
	t.fedRows = 0
}
