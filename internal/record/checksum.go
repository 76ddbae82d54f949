package main

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/cumulus/cumulus/internal/isa"
)

// checkedSetups reach the routes for tiny, square, transposed, tall and long operands.
var checkedSetups = []setup{{4, 4, false}, {67, 131, false}, {67, 131, true}, {3001, 3, false}, {2, 3001, false}}

// recordedLevels leaves AVX-512 out, so that any amd64 machine can renew the record.
var recordedLevels = min(isa.Best, isa.AVX2) + 1

// checksums returns a line for each operation, with the CRC-32 of all its
// results on the given instruction set.
func checksums(level isa.Level) string {
	defer func() { isa.Active = isa.Best }()
	isa.Active = level
	sums := map[string]uint32{}
	for _, dtype := range slices.Sorted(maps.Keys(elementTypes)) {
		for _, s := range checkedSetups {
			elementTypes[dtype](s, func(c call) {
				c.run()
				bits, err := binary.Append(nil, binary.LittleEndian, c.elements())
				if err != nil {
					panic(err)
				}
				sums[c.op] = crc32.Update(sums[c.op], crc32.IEEETable, bits)
			})
		}
	}
	var lines strings.Builder
	for _, op := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(&lines, "%08x %s\n", sums[op], op)
	}
	return lines.String()
}
