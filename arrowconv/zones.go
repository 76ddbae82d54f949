package arrowconv

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	flatbuffers "github.com/google/flatbuffers/go"
)

// Parquet's own types have no time zone. Writers keep it in a copy of the Arrow schema,
// a FlatBuffer, among the footer's keys. Arrow-go allocates on the word of that copy, so
// one changed byte there ends the process. A table needs only the zones, which are read here.

// The slots and codes of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader = 2
	schemaFields  = 1
	fieldName     = 0
	fieldTypeCode = 2
	fieldType     = 3
	timestampZone = 1
	timestampCode = 10
)

// takeZones removes the footer's keys, and returns the zones of its columns by their names.
// It panics if the schema is malformed.
func takeZones(footer *metadata.FileMetaData) map[string]string {
	encoded := footer.KeyValueMetadata().FindValue("ARROW:schema")
	footer.FileMetaData.KeyValueMetadata = nil
	if encoded == nil {
		return nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(*encoded, "="))
	if err != nil {
		panic(err)
	}
	data = bytes.TrimPrefix(data, []byte{0xff, 0xff, 0xff, 0xff})[4:] // a marker that old writers lack, and a length
	schema := node{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}.child(messageHeader)
	zones := map[string]string{}
	if fields := schema.offset(schemaFields); fields != 0 {
		for i := range schema.VectorLen(fields) {
			field := schema.at(schema.Vector(fields) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
			if field.GetByteSlot(slotOffset(fieldTypeCode), 0) == timestampCode {
				zones[field.text(fieldName)] = field.child(fieldType).text(timestampZone)
			}
		}
	}
	return zones
}

// inZone returns f with its zone, if it is a timestamp that has one.
func inZone(f arrow.Field, zones map[string]string) arrow.Field {
	if timestamp, isTimestamp := f.Type.(*arrow.TimestampType); isTimestamp {
		f.Type = &arrow.TimestampType{Unit: timestamp.Unit, TimeZone: zones[f.Name]}
	}
	return f
}

// A node is a table of a FlatBuffer.
type node struct{ flatbuffers.Table }

func slotOffset(slot int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + slot) * flatbuffers.SizeVOffsetT)
}

// offset returns where a slot's value is, from the start of n, or 0 if it has none.
func (n node) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(n.Offset(slotOffset(slot)))
}

func (n node) at(pointer flatbuffers.UOffsetT) node {
	return node{flatbuffers.Table{Bytes: n.Bytes, Pos: n.Indirect(pointer)}}
}

func (n node) child(slot int) node { return n.at(n.Pos + n.offset(slot)) }

func (n node) text(slot int) string {
	if n.offset(slot) == 0 {
		return ""
	}
	return n.String(n.Pos + n.offset(slot))
}
