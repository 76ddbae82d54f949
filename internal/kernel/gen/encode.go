package main

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Go's assembler lacks most of NEON's arithmetic, so that is written as words.
// All of it is in the first ARMv8-A, which every arm64 has.

// A sizeField says where an instruction's word has the size of its elements.
type sizeField int

const (
	integerSize    sizeField = iota // the logarithm of the narrower size, from bit 22
	floatSize                       // bit 22 is set if the wider is 64 bits
	noSize                          // nowhere; a number is a count of bytes, from bit 11
	leftShiftSize                   // the bits of the narrower element plus the count, from bit 16
	rightShiftSize                  // twice its bits less the count
)

// An encoding is an instruction's word without its size, its width and its operands.
type encoding struct {
	word        uint32
	size        sizeField
	readsResult bool
}

var encodings = map[string]encoding{
	"abs": {word: 0x0e20b800}, "neg": {word: 0x2e20b800}, "rev64": {word: 0x0e200800},
	"add": {word: 0x0e208400}, "sub": {word: 0x2e208400}, "addp": {word: 0x0e20bc00},
	"mul": {word: 0x0e209c00}, "mla": {word: 0x0e209400, readsResult: true},
	"smax": {word: 0x0e206400}, "smin": {word: 0x0e206c00}, "umaxp": {word: 0x2e20a400},
	"cmeq": {word: 0x2e208c00}, "cmgt": {word: 0x0e203400}, "cmhi": {word: 0x2e203400}, "cmtst": {word: 0x0e208c00},
	"sshl": {word: 0x0e204400}, "ushl": {word: 0x2e204400},
	"uzp1": {word: 0x0e001800}, "uzp2": {word: 0x0e005800}, "zip1": {word: 0x0e003800}, "zip2": {word: 0x0e007800},
	"umull": {word: 0x2e20c000}, "umull2": {word: 0x2e20c000},
	"xtn": {word: 0x0e212800}, "sqxtn": {word: 0x0e214800},

	"fabs": {word: 0x0ea0f800, size: floatSize}, "fneg": {word: 0x2ea0f800, size: floatSize},
	"fadd": {word: 0x0e20d400, size: floatSize}, "fsub": {word: 0x0ea0d400, size: floatSize},
	"fmul": {word: 0x2e20dc00, size: floatSize}, "fmla": {word: 0x0e20cc00, size: floatSize, readsResult: true},
	"fdiv": {word: 0x2e20fc00, size: floatSize}, "fsqrt": {word: 0x2ea1f800, size: floatSize},
	"fmax": {word: 0x0e20f400, size: floatSize}, "fmin": {word: 0x0ea0f400, size: floatSize},
	"fcmeq": {word: 0x0e20e400, size: floatSize}, "fcmge": {word: 0x2e20e400, size: floatSize},
	"fcmgt": {word: 0x2ea0e400, size: floatSize}, "frintn": {word: 0x0e218800, size: floatSize},
	"frintm": {word: 0x0e219800, size: floatSize}, "frintp": {word: 0x0ea18800, size: floatSize},
	"fcvtzs": {word: 0x0ea1b800, size: floatSize}, "scvtf": {word: 0x0e21d800, size: floatSize},
	"fcvtl": {word: 0x0e217800, size: floatSize}, "fcvtl2": {word: 0x0e217800, size: floatSize},
	"fcvtn": {word: 0x0e216800, size: floatSize}, "frintz": {word: 0x0ea19800, size: floatSize},

	"and": {word: 0x0e201c00, size: noSize}, "bic": {word: 0x0e601c00, size: noSize},
	"orr": {word: 0x0ea01c00, size: noSize}, "eor": {word: 0x2e201c00, size: noSize},
	"mvn": {word: 0x2e205800, size: noSize}, "ext": {word: 0x2e000000, size: noSize},
	"bsl": {word: 0x2e601c00, size: noSize, readsResult: true},

	"shl": {word: 0x0f005400, size: leftShiftSize}, "ushr": {word: 0x2f000400, size: rightShiftSize},
	"sxtl": {word: 0x0f00a400, size: leftShiftSize}, "uxtl": {word: 0x2f00a400, size: leftShiftSize},
}

// A vectorInstruction is one of encodings, with its operands.
type vectorInstruction struct {
	name      string // see neon.go
	registers []int  // the result, then the sources
	numbers   []int  // at most one
}

// arrangements returns the mnemonic, and the arrangements of the result and the sources.
func (v vectorInstruction) arrangements() (mnemonic, result, source string) {
	fields := strings.Split(v.name, ".")
	return fields[0], fields[1], fields[len(fields)-1]
}

// String returns v in Arm's syntax.
func (v vectorInstruction) String() string {
	mnemonic, result, source := v.arrangements()
	text := fmt.Sprintf("%s v%d.%s", mnemonic, v.registers[0], result)
	for _, r := range v.registers[1:] {
		text += fmt.Sprintf(", v%d.%s", r, source)
	}
	for _, n := range v.numbers {
		text += fmt.Sprint(", #", n)
	}
	return text
}

// measure returns the bytes in an element of an arrangement, and in all of them.
func measure(arrangement string) (size, bytes int) {
	last := len(arrangement) - 1
	count, _ := strconv.Atoi(arrangement[:last])
	size = 1 << strings.Index("bhsd", arrangement[last:])
	return size, count * size
}

func (v vectorInstruction) word() uint32 {
	mnemonic, result, source := v.arrangements()
	e, ok := encodings[mnemonic]
	if !ok {
		panic("no encoding of " + v.name)
	}
	resultSize, resultBytes := measure(result)
	sourceSize, sourceBytes := measure(source)
	narrower, number := min(resultSize, sourceSize), 0
	for _, n := range v.numbers {
		number = n
	}
	fields := min(resultBytes, sourceBytes) / 16 << 30
	switch e.size {
	case integerSize:
		fields |= bits.TrailingZeros(uint(narrower)) << 22
	case floatSize:
		fields |= max(resultSize, sourceSize) / 8 << 22
	case noSize:
		fields |= number << 11
	case leftShiftSize:
		fields |= (8*narrower + number) << 16
	case rightShiftSize:
		fields |= (16*narrower - number) << 16
	}
	for i, r := range v.registers {
		fields |= r << []int{0, 5, 16}[i]
	}
	return e.word | uint32(fields)
}
