package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The text has a statement on each line, without indentation. Each function declares its own registers.
var (
	register = regexp.MustCompile(`%(p|rs|r|d|f|g)[0-9]+\b`)          // but not a special one, such as %clock64
	results  = regexp.MustCompile(`^[a-z][\w.]* (\{[^}]*\}|%[^,]*),`) // of an instruction without a guard
	function = regexp.MustCompile(`(?m)^(\.visible )?\.(entry|func) `)
)

func renumber(ptx string) string {
	var out strings.Builder
	start := 0
	for _, next := range append(function.FindAllStringIndex(ptx, -1), []int{len(ptx)}) {
		renumberFunction(&out, strings.SplitAfter(ptx[start:next[0]], "\n"))
		start = next[0]
	}
	return out.String()
}

// A life is the lines that name a register. It is short if the first sets it and no label lets a thread in before the last.
type life struct {
	lastLine int
	isShort  bool
}

func findLives(lines []string) map[string]life {
	lives, label := map[string]life{}, -1
	for i, line := range lines {
		if strings.HasSuffix(line, ":\n") {
			label = i
		}
		set := len(results.FindString(line))
		for _, at := range register.FindAllStringIndex(line, -1) {
			name := line[at[0]:at[1]]
			l, isKnown := lives[name]
			if !isKnown {
				l.isShort = at[0] < set && !slices.Contains(register.FindAllString(line[set:], -1), name)
			} else if l.lastLine < label {
				l.isShort = false
			}
			lives[name] = life{i, l.isShort}
		}
	}
	return lives
}

// A pool has the numbers of one type of register.
type pool struct {
	taken int
	free  []int
}

// take gives a long life a number that no other ever has, since it may be live anywhere in a loop.
func (p *pool) take(l life) int {
	if l.isShort && len(p.free) > 0 {
		slices.Sort(p.free)
		number := p.free[0]
		p.free = p.free[1:]
		return number
	}
	p.taken++
	return p.taken - 1
}

func renumberFunction(out *strings.Builder, lines []string) {
	lives, numbers, pools := findLives(lines), map[string]int{}, map[string]*pool{}
	for i, line := range lines {
		var ended []string
		out.WriteString(register.ReplaceAllStringFunc(line, func(name string) string {
			kind, l := kindOf(name), lives[name]
			if pools[kind] == nil {
				pools[kind] = new(pool)
			}
			if _, has := numbers[name]; !has {
				numbers[name] = pools[kind].take(l)
			}
			if l.isShort && l.lastLine == i && !slices.Contains(ended, name) {
				ended = append(ended, name)
			}
			return kind + strconv.Itoa(numbers[name])
		}))
		for _, name := range ended {
			p := pools[kindOf(name)]
			p.free = append(p.free, numbers[name])
		}
	}
}

func kindOf(name string) string { return strings.TrimRight(name, "0123456789") }
